package com.example;

import java.lang.management.ManagementFactory;
import java.util.concurrent.*;
import java.util.concurrent.locks.*;

/** From its first moment: threads that live for an instant, and one long wait of each kind. */
public class Waits {
  static final class Gate {}

  /** The pool holds its lock while it interrupts, so a worker that leaves must wait for that. */
  static final class Idler extends Thread {
    Idler(Runnable job) {
      super(job, "idler");
    }

    @Override
    public void interrupt() {
      super.interrupt();
      if (!(currentThread() instanceof Idler)) {
        LockSupport.parkNanos(50_000_000);
      }
    }
  }

  static volatile Object kept;

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 20; i++) {
      Help.start("brief-" + i, () -> kept = new byte[1_000_000]).join();
    }
    ExecutorService pool = Executors.newFixedThreadPool(2, Idler::new);
    pool.submit(() -> {}).get();
    pool.submit(() -> {}).get();
    for (int round = Integer.parseInt(args[0]); round > 0; round--) {
      waitInEachWay();
    }
    pool.shutdown();
    Help.start("burner", Waits::burn).join();
  }

  static void burn() {
    long cpu;
    do {
      cpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    } while (cpu < 200_000_000);
    System.out.println(cpu);
  }

  static void waitInEachWay() throws Exception {
    Gate gate = new Gate();
    Lock lock = new ReentrantLock();
    ReadWriteLock shared = new ReentrantReadWriteLock();
    StampedLock stamped = new StampedLock();
    Semaphore permits = new Semaphore(0);
    CountDownLatch latch = new CountDownLatch(1);
    CyclicBarrier barrier = new CyclicBarrier(2);
    Lock other = new ReentrantLock();
    Condition ready = other.newCondition();
    lock.lock();
    shared.writeLock().lock();
    long stamp = stamped.writeLock();
    Thread[] threads;
    synchronized (gate) {
      threads =
          new Thread[] {
            Help.startWaiting("on-monitor", () -> enter(gate)),
            Help.startWaiting("on-lock", () -> take(lock)),
            Help.startWaiting("on-read", () -> take(shared.readLock())),
            Help.startWaiting("on-stamp", () -> stamped.unlockRead(stamped.readLock())),
            Help.startWaiting("on-semaphore", () -> permits.acquire()),
            Help.startWaiting("on-latch", () -> latch.await()),
            Help.startWaiting("on-barrier", () -> barrier.await()),
            Help.startWaiting("on-condition", () -> await(other, ready))
          };
      Thread.sleep(600);
    }
    lock.unlock();
    shared.writeLock().unlock();
    stamped.unlockWrite(stamp);
    permits.release();
    latch.countDown();
    barrier.await();
    other.lock();
    ready.signal();
    other.unlock();
    Help.join(threads);
  }

  static void enter(Gate gate) {
    synchronized (gate) {
      kept = null;
    }
  }

  static void take(Lock lock) {
    lock.lock();
    lock.unlock();
  }

  static void await(Lock lock, Condition ready) throws InterruptedException {
    lock.lock();
    ready.await();
    lock.unlock();
  }
}
