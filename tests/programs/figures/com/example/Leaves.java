package com.example;

/** Exits from within a method, and then has a slow shutdown hook. */
public class Leaves {
  static void tidy() {
    Clock.sleep(1500);
  }

  static void leave() {
    System.exit(0);
  }

  public static void main(String[] arguments) {
    Runtime.getRuntime().addShutdownHook(new Thread(Leaves::tidy));
    leave();
  }
}
