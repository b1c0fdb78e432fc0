package com.example;

import java.lang.ref.WeakReference;
import java.util.*;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.*;

/** Each way of locking, a known number of times. */
public class Traced {
  static final class Inner {}

  static final class Door {
    void lock() {}
  }

  /** A lock that is built on its own monitor. */
  static final class Mutex implements Lock {
    private boolean taken;

    @Override
    public synchronized void lockInterruptibly() throws InterruptedException {
      while (taken || Thread.currentThread().isInterrupted()) {
        wait();
      }
      taken = true;
    }

    @Override
    public synchronized void unlock() {
      taken = false;
      notify();
    }

    @Override
    public void lock() {
      throw new UnsupportedOperationException();
    }

    @Override
    public boolean tryLock() {
      return false;
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) {
      return false;
    }

    @Override
    public Condition newCondition() {
      return null;
    }
  }

  static final Lock MUTEX = new Mutex();
  static final Lock LOCK = new ReentrantLock();
  static final Condition READY = LOCK.newCondition();
  static final ReadWriteLock SHARED = new ReentrantReadWriteLock();
  static final StampedLock STAMPED = new StampedLock();

  final Inner inner = new Inner();
  long sum;
  boolean done;

  public static void main(String[] args) throws Exception {
    Traced traced = new Traced();
    List<Long> list = Collections.synchronizedList(new ArrayList<>());
    List<Long> plain = new ArrayList<>();
    Map<Long, Double> table = new Hashtable<>();
    for (int i = 0; i < 20_000; i++) {
      traced.block(i);
      traced.method(i);
      traced.nested(i);
      ofClass();
      explicit();
      readAndWrite();
      stamps();
      collections(list, plain, table);
      try {
        traced.throwing(i);
      } catch (ArithmeticException expected) {
        traced.sum++;
      }
    }
    for (int i = 0; i < 200; i++) {
      custom(i % 2 == 0);
    }
    traced.recurse(199);
    traced.contend();
    traced.signals();
    System.out.println(traced.sum + " " + list.size() + " " + letsGo());
  }

  void block(int rounds) {
    synchronized (inner) {
      while (rounds++ % 3 != 0) {
        sum++;
      }
    }
  }

  synchronized long method(long more) {
    return sum += more;
  }

  int nested(int i) {
    synchronized (this) {
      synchronized (inner) {
        try {
          if (i % 2 == 0) {
            return 1;
          }
        } finally {
          sum++;
        }
      }
    }
    return 0;
  }

  static synchronized void ofClass() {
    new Door().lock();
  }

  synchronized void throwing(int i) {
    synchronized (inner) {
      sum += 7 / (i % 100);
    }
  }

  synchronized void recurse(int depth) {
    if (depth > 0) {
      recurse(depth - 1);
    }
  }

  static void explicit() throws InterruptedException {
    LOCK.lock();
    if (LOCK.tryLock(1, TimeUnit.SECONDS)) {
      LOCK.unlock();
    }
    LOCK.unlock();
  }

  static void custom(boolean interrupted) {
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    try {
      MUTEX.lockInterruptibly();
      MUTEX.unlock();
    } catch (InterruptedException expected) {
      // It was not acquired.
    }
  }

  static void readAndWrite() {
    SHARED.readLock().lock();
    if (SHARED.readLock().tryLock()) {
      SHARED.readLock().unlock();
    }
    SHARED.readLock().unlock();
    SHARED.writeLock().lock();
    SHARED.writeLock().unlock();
  }

  static void stamps() {
    STAMPED.unlockWrite(STAMPED.tryConvertToWriteLock(STAMPED.readLock()));
  }

  static void collections(List<Long> list, List<Long> plain, Map<Long, Double> table) {
    list.add(0, 7L);
    plain.add(list.remove(0));
    plain.clear();
    table.put(1L, 2.0);
  }

  void contend() throws InterruptedException {
    Thread[] threads;
    LOCK.lock();
    MUTEX.lockInterruptibly();
    synchronized (this) {
      synchronized (inner) {
        threads =
            new Thread[] {
              Help.startWaiting("late-1", this::lateMethod),
              Help.startWaiting("late-2", this::lateBlock),
              Help.startWaiting("late-3", this::lateLock),
              Help.startWaiting("late-4", this::lateMutex)
            };
        Thread.sleep(200);
      }
    }
    LOCK.unlock();
    MUTEX.unlock();
    Help.join(threads);
  }

  synchronized void lateMethod() {}

  void lateBlock() {
    synchronized (inner) {}
  }

  void lateLock() {
    if (!LOCK.tryLock()) {
      LOCK.lock();
    }
    LOCK.unlock();
  }

  void lateMutex() throws InterruptedException {
    MUTEX.lockInterruptibly();
    MUTEX.unlock();
  }

  void signals() throws InterruptedException {
    Thread[] threads = {
      Help.startWaiting("sleeper-1", this::sleepOnMonitor),
      Help.startWaiting("sleeper-2", this::sleepOnCondition)
    };
    Thread.sleep(400);
    wake();
    Help.join(threads);
  }

  synchronized void sleepOnMonitor() throws InterruptedException {
    while (!done) {
      wait();
    }
  }

  void sleepOnCondition() throws InterruptedException {
    LOCK.lock();
    while (!done) {
      READY.await();
    }
    LOCK.unlock();
  }

  synchronized void wake() {
    LOCK.lock();
    done = true;
    READY.signalAll();
    LOCK.unlock();
    notify();
    notifyAll();
  }

  static boolean letsGo() throws InterruptedException {
    WeakReference<?> monitor = lockOnce(new Traced());
    for (int i = 0; i < 20 && monitor.get() != null; i++) {
      System.gc();
    }
    return monitor.get() == null;
  }

  static WeakReference<?> lockOnce(Traced traced) {
    synchronized (traced) {
      traced.nested(1);
    }
    return new WeakReference<>(traced);
  }
}
