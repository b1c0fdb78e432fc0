package com.example;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Waits for locks, in a package that is not the agent's. */
public final class Waiter {
  private Waiter() {}

  public static Runnable entering(Object monitor) {
    return () -> {
      synchronized (monitor) {
        monitor.notifyAll();
      }
    };
  }

  /** Takes the first lock, and the second once the latch is open. An interrupt ends it. */
  public static Runnable nesting(
      ReentrantLock first, CountDownLatch ready, ReentrantLock second, boolean timed) {
    return () -> {
      first.lock();
      try {
        ready.countDown();
        ready.await();
        if (timed) {
          second.tryLock(1, TimeUnit.HOURS);
        } else {
          second.lockInterruptibly();
        }
      } catch (InterruptedException ended) {
        // The test is over.
      } finally {
        first.unlock();
      }
    };
  }
}
