package com.example;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.FlightRecorder;

/**
 * Virtual threads queue for one lock. The arguments are its kind, how many threads, how many turns
 * each, and the milliseconds of a turn. Prints the nanoseconds waited and whether the recorder ran.
 */
public class Booking {
  static final ReentrantLock LOCK = new ReentrantLock(true);
  static final Desk DESK = new Desk();
  static final AtomicLong WAITED = new AtomicLong();

  static class Desk {}

  static void book(int millis) throws InterruptedException {
    long asked = System.nanoTime();
    LOCK.lock();
    try {
      serve(asked, millis);
    } finally {
      LOCK.unlock();
    }
  }

  static void enter(int millis) throws InterruptedException {
    long asked = System.nanoTime();
    synchronized (DESK) {
      serve(asked, millis);
    }
  }

  static void serve(long asked, int millis) throws InterruptedException {
    WAITED.addAndGet(System.nanoTime() - asked);
    if (millis > 0) {
      Thread.sleep(millis);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    boolean monitor = args[0].equals("monitor");
    int threads = Integer.parseInt(args[1]);
    int turns = Integer.parseInt(args[2]);
    int millis = Integer.parseInt(args[3]);
    // Start-up would make one long gap between samples, and all the waits begin in the same gap.
    Thread.startVirtualThread(() -> LockSupport.parkNanos(400_000_000)).join();
    CountDownLatch started = new CountDownLatch(threads);
    try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
      // With no time to a turn, main makes the queue.
      if (millis == 0) {
        LOCK.lock();
      }
      for (int i = 0; i < threads; i++) {
        pool.submit(
            () -> {
              started.countDown();
              for (int turn = 0; turn < turns; turn++) {
                if (monitor) {
                  enter(millis);
                } else {
                  book(millis);
                }
              }
              return null;
            });
      }
      if (millis == 0) {
        started.await();
        Thread.sleep(2000);
        LOCK.unlock();
      }
    }
    System.out.println(WAITED + " " + FlightRecorder.isInitialized());
  }
}
