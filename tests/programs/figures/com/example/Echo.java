package com.example;

import java.io.File;
import java.io.IOException;

/** Repeats its input, and notices whether it has run before if it is given a file to leave. */
public class Echo {
  static int step(int value) {
    return value + 1;
  }

  static void works() {
    Clock.burn(300);
  }

  public static void main(String[] arguments) throws IOException {
    byte[] input = System.in.readAllBytes();
    System.out.write(input);
    System.out.flush();
    System.err.println("to standard error");
    for (int i = 0; i < 1000 * input.length; i = step(i)) {}
    if (input.length > 0) {
      works();
    }
    if (arguments.length > 0 && !new File(arguments[0]).createNewFile()) {
      System.out.println("again");
      System.exit(3);
    }
  }
}
