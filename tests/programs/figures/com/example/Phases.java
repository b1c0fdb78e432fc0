package com.example;

import java.io.IOException;

/** Calls one method for each letter of its input, and answers with the time. */
public class Phases {
  static void before() {}

  static void during() {}

  static void after() {}

  public static void main(String[] arguments) throws IOException {
    for (int next = 0; next >= 0; next = System.in.read()) {
      for (int i = 0; i < (next == 'd' ? 1000 : 1_000_000); i++) {
        if (next == 0) {
          before();
          during();
        } else if (next == 'd') {
          during();
        } else {
          after();
        }
      }
      System.out.println(System.currentTimeMillis());
    }
  }
}
