package com.example;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;



/** Never included. It burns known CPU time, and prints what the program measured of itself. */
final class Clock {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  static long cpu() {
    return THREADS.getCurrentThreadCpuTime();
  }

  static long burn(long millis) {
    long sum = 1;
    for (long end = cpu() + millis * 1_000_000; cpu() < end; ) {
      for (int i = 0; i < 200_000; i++) {
        sum = sum * 31 + i;
      }
    }
    return sum;
  }

  static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException unexpected) {
      throw new IllegalStateException(unexpected);
    }
  }

  

  static void print(String name, long figure) {
    System.out.println(name + " " + figure);
  }
}
