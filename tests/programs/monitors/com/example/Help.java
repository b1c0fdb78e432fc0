package com.example;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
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

  /** Returns once the thread is in the job's own wait, not in one for a class to load. */
  static Thread startWaiting(String name, Job job) {
    Thread thread = start(name, job);
    while (!isWaiting(thread)) {
      LockSupport.parkNanos(1_000_000);
    }
    return thread;
  }

  private static boolean isWaiting(Thread thread) {
    ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId(), 1);
    return info.getThreadState() == Thread.State.WAITING
        || (info.getThreadState() == Thread.State.BLOCKED
            && info.getLockName().startsWith("com.example."));
  }

  static void join(Thread... threads) throws InterruptedException {
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
