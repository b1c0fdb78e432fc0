package com.example;

import java.util.ArrayList;
import java.util.List;

/** Fills the heap as fast as it can, through a static field or a local variable. */
public final class Overfills {
  static final List<String> KEPT = new ArrayList<>();

  static String page(int number) {
    return Integer.toString(number % 10).repeat(2000);
  }

  public static void main(String[] args) {
    List<String> pages = args[0].equals("static") ? KEPT : new ArrayList<>();
    for (int number = 0; ; number++) {
      pages.add(page(number));
    }
  }
}
