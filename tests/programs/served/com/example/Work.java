package com.example;

/** What the handlers do. Each request of a route calls {@link #step} a known number of times. */
public final class Work {
  private static volatile Object kept;

  private Work() {}

  public static void steps(int count) {
    for (int i = 0; i < count; i++) {
      step();
    }
  }

  static void step() {
    kept = new Work();
  }

  /** For threads that serve no request. */
  public static void outside() {
    kept = null;
  }

  public static void pause(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException stopped) {
      throw new IllegalStateException(stopped);
    }
  }
}
