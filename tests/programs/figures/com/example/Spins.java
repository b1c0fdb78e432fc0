package com.example;

/** One call among many spins on the clock, where the flight recorder sees nothing. */
public class Spins {
  static void step(boolean spin) {
    if (spin) {
      for (long end = System.nanoTime() + 2_000_000_000; System.nanoTime() < end; ) {}
    }
  }

  public static void main(String[] arguments) {
    for (int i = 0; i < 10_000_000; i++) {
      step(false);
    }
    
    for (int i = 0; i < 10_000_000; i++) {
      step(i == 5_000_000);
    }
  }
}
