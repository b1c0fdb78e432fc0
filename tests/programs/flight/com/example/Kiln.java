package com.example;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.TimeZone;

/** Does what each word of its arguments, and then each line of its input, says. */
public class Kiln {
  static final ThreadMXBean CLOCKS = ManagementFactory.getThreadMXBean();
  static final long WORK_NANOS = 500_000_000;
  static long state = 1;
  static Object kept;

  static final class Door {}

  static final class Brick {
    long a, b, c, d, e, f;
  }

  static void heat() {
    long end = CLOCKS.getCurrentThreadCpuTime() + WORK_NANOS;
    while (CLOCKS.getCurrentThreadCpuTime() < end) {
      for (int i = 0; i < 500_000; i++) state += state % (i + 7) + 1; // the slow line
    }
  }

  static void cool() {
    long end = CLOCKS.getCurrentThreadCpuTime() + WORK_NANOS;
    while (CLOCKS.getCurrentThreadCpuTime() < end) {
      for (int i = 0; i < 500_000; i++) state += state % (i + 9) + 1;
    }
  }

  static void mould() {
    for (int i = 0; i < 3_000_000; i++) {
      kept = new Brick();
    }
    System.gc();
  }

  static void enter(Door door) {
    synchronized (door) {
      state++;
    }
  }

  /** The thread "porter" waits over a second for the door. */
  static void hold() throws InterruptedException {
    Door door = new Door();
    Thread porter = new Thread(() -> enter(door), "porter");
    synchronized (door) {
      porter.start();
      while (porter.getState() != Thread.State.BLOCKED) {
        Thread.yield();
      }
      Thread.sleep(1200);
    }
    porter.join();
  }

  static String obey(String word) throws InterruptedException {
    if (word.equals("heat")) {
      heat();
    } else if (word.equals("cool")) {
      cool();
    } else if (word.equals("mould")) {
      mould();
    } else if (word.equals("hold")) {
      hold();
    } else if (word.equals("zone")) {
      System.setProperty("user.timezone", "Asia/Tokyo");
      return TimeZone.getDefault().getID();
    } else if (word.equals("threads")) {
      return Thread.getAllStackTraces().keySet().toString();
    }
    return String.valueOf(System.currentTimeMillis());
  }

  public static void main(String[] words) throws Exception {
    System.out.println("ready");
    for (String word : words) {
      System.out.println(obey(word));
    }
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      System.out.println(obey(line));
    }
  }
}
