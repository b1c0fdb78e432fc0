package com.example;

import java.util.concurrent.locks.LockSupport;

/** Steps that wait for a state rather than for a time, so that no load can change the outcome. */
final class Help {
  interface Job {
    void run() throws Exception;
  }

  static Thread start(String name, Job job) {
    Thread thread =
        new Thread(
            () -> {
              try {
                job.run();
              } catch (Exception failure) {
                throw new IllegalStateException(failure);
              }
            },
            name);
    thread.start();
    return thread;
  }

  static void untilWaiting(Thread... threads) {
    for (Thread thread : threads) {
      for (int looks = 0; looks < 3; ) {
        looks = thread.getState() == Thread.State.RUNNABLE ? 0 : looks + 1;
        LockSupport.parkNanos(1_000_000);
      }
    }
  }

  static void join(Thread... threads) throws InterruptedException {
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
