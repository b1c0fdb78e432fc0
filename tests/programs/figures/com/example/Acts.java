package com.example;

import java.io.BufferedReader;
import java.io.InputStreamReader;

/** Plays one act for each line of input, and prints when it began and ended. */
public class Acts {
  static volatile Object sink;

  static class Prop {}

  static long step(long x) { return x * 31 + 7; }

  static void first() {
    long x = 0;
    for (int i = 0; i < 30_000_000; i++) x = step(x);
    sink = x;
  }

  static void second() {
    sink = new Prop();
    sink = "quick".length();
    for (int i = 0; i < 400; i++) sink = String.format("%d %s", i, sink.hashCode()); // the slow line
    sink = null;
  }

  public static void main(String[] args) throws Exception {
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    System.out.println(System.currentTimeMillis());
    for (String act = input.readLine(); act != null; act = input.readLine()) {
      long start = System.currentTimeMillis();
      for (int i = 0; i < (act.equals("first") ? 10 : 500); i++) {
        if (act.equals("first")) first(); else second();
      }
      System.out.println(start + " " + System.currentTimeMillis());
    }
  }
}
