package com.example;

import java.lang.management.ManagementFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** Makes arrays, strings and threads, and prints what the JVM says that the arrays took. */
public final class Makes {
  static volatile Object sink;

  static void buffer(int length) {
    sink = new byte[length];
  }

  static void small() {
    buffer(1);
  }

  static void large() {
    buffer(1000);
  }

  static void hot(com.sun.management.ThreadMXBean meter) {
    long id = Thread.currentThread().getId();
    long before = meter.getThreadAllocatedBytes(id);
    for (int i = 0; i < 1_000_000; i++) {
      sink = new long[i % 5];
    }
    long bytes = meter.getThreadAllocatedBytes(id) - before;
    System.out.println("long[]: " + bytes);
  }

  static void grids() {
    sink = new int[3][4][5];
    sink = new Makes[2][];
    sink = new char[0][7];
    sink = new Makes[9];
    try {
      sink = new short[-1];
    } catch (NegativeArraySizeException expected) {
      sink = null;
    }
  }

  /** Slowly, so that a pause of the sampler between two batches is a small part of it. */
  static void strings() throws InterruptedException {
    for (int i = 0; i < 4000; i++) {
      sink = "s".repeat(50_000);
      if (i % 5 == 0) {
        Thread.sleep(1);
      }
    }
  }

  static void onItsOwnThread() throws InterruptedException {
    Thread thread = new Thread(() -> sink = new double[10], "single");
    thread.start();
    thread.join();
    try {
      thread.start();
    } catch (IllegalThreadStateException startedAlready) {
      sink = null;
    }
  }

  static void onAPool() throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(3);
    for (int i = 0; i < 50; i++) {
      pool.execute(() -> sink = new float[1]);
    }
    pool.shutdown();
    pool.awaitTermination(1, TimeUnit.HOURS);
  }

  static void onVirtualThreads() throws Exception {
    ExecutorService each =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
    for (int i = 0; i < 2000; i++) {
      each.execute(() -> sink = new boolean[1]);
    }
    each.shutdown();
    each.awaitTermination(1, TimeUnit.HOURS);
  }

  public static void main(String[] args) throws Exception {
    strings();
    for (int i = 0; i < 10; i++) {
      small();
      large();
    }
    hot((com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean());
    grids();
    for (int i = 0; i < 600; i++) {
      onItsOwnThread();
    }
    onAPool();
    if (Runtime.version().feature() >= 21) {
      onVirtualThreads();
    }
  }
}
