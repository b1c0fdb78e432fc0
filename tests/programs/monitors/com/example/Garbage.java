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
    String totals;
    do {
      totals = totals();
      Thread.sleep(totals.contains("Cycles") ? 1500 : 200);
    } while (!totals.equals(totals()));
    System.out.print(totals);
  }

  static String totals() {
    StringBuilder lines = new StringBuilder();
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      lines.append(bean.getName()).append(':').append(bean.getCollectionCount());
      lines.append(':').append(bean.getCollectionTime()).append('\n');
    }
    return lines.toString();
  }
}
