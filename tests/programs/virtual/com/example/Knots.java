package com.example;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/** Five deadlocks, and a writer whose reader only waits for a signal. It ends with its input. */
public class Knots {
  static final Thread.Builder PLATFORM = Thread.ofPlatform().daemon();
  static final Thread.Builder VIRTUAL = Thread.ofVirtual();

  public static void main(String[] arguments) throws Exception {
    Lock a = new ReentrantLock();
    Lock b = new ReentrantLock();
    cross("virtual", VIRTUAL, a, b, VIRTUAL, b, a);
    a = new ReentrantLock();
    b = new ReentrantLock();
    cross("mixed", VIRTUAL, a, b, PLATFORM, b, a);
    ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
    a = new ReentrantLock();
    cross("first-reader", PLATFORM, shared.readLock(), a, PLATFORM, a, shared.writeLock());
    shared = new ReentrantReadWriteLock();
    shared.readLock().lock();
    a = new ReentrantLock();
    cross("later-reader", VIRTUAL, shared.readLock(), a, PLATFORM, a, shared.writeLock());
    shared = new ReentrantReadWriteLock();
    nest(PLATFORM.name("upgrade"), shared.readLock(), new CountDownLatch(1), shared.writeLock());
    shared = new ReentrantReadWriteLock();
    shared.readLock().lock();
    nest(PLATFORM.name("patient"), new ReentrantLock(), new CountDownLatch(1), shared.writeLock());
    System.in.read();
  }

  static void cross(
      String name, Thread.Builder one, Lock a, Lock b, Thread.Builder other, Lock c, Lock d) {
    CountDownLatch ready = new CountDownLatch(2);
    nest(one.name(name + "-1"), a, ready, b);
    nest(other.name(name + "-2"), c, ready, d);
  }

  static void nest(Thread.Builder builder, Lock outer, CountDownLatch ready, Lock inner) {
    builder.start(
        () -> {
          outer.lock();
          ready.countDown();
          try {
            ready.await();
          } catch (InterruptedException never) {
            return;
          }
          inner.lock();
        });
  }
}
