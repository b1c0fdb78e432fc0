package com.example;

/** Lives in System.arraycopy, which the flight recorder misses or misplaces. */
public class Copies {
  static final int[] FROM = new int[1 << 15];
  static final int[] TO = new int[1 << 15];

  static void copy() {
    System.arraycopy(FROM, 0, TO, 0, FROM.length);
  }

  static long compute(long seed) {
    for (int i = 0; i < 300; i++) {
      seed = seed * 31 + (seed >>> 7);
    }
    return seed;
  }

  public static void main(String[] arguments) {
    long seed = 1;
    long start = Clock.cpu();
    for (int i = 0; i < 400_000; i++) {
      copy();
      seed = compute(seed);
    }
    Clock.print("all", Clock.cpu() - start);
    Clock.print("seed", seed);
  }
}
