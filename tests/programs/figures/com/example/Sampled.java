package com.example;

/** Spends its time in the JDK, asleep, and on arrays. */
public class Sampled {
  static Object kept;

  static int searches(String text) {
    int found = 0;
    for (long end = Clock.cpu() + 600_000_000; Clock.cpu() < end; ) {
      for (int i = 0; i < 200; i++) {
        found += text.equalsIgnoreCase(text.toUpperCase()) ? 1 : 0;
      }
    }
    return found;
  }

  static void sleeps() {
    Clock.sleep(500);
  }

  static void allocates() {
    for (int i = 0; i < 300_000; i++) {
      kept = new long[256];
    }
  }

  public static void main(String[] arguments) {
    searches("abcdefghij".repeat(100));
    sleeps();
    allocates();
  }
}
