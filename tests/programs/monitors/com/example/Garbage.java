package com.example;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;

/** Makes garbage, lets the collectors come to rest, and prints the JVM's own totals. */
public class Garbage {
  static volatile Object kept;

  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 6000; i++) {
      kept = new byte[100_000];
    }
    System.gc();
    Thread.sleep(200);
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      System.out.printf(
          "%s:%d:%d%n", bean.getName(), bean.getCollectionCount(), bean.getCollectionTime());
    }
  }
}
