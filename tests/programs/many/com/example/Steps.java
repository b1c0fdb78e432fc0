package com.example;

/** Takes as many steps as its first argument says, then exits with its second, or waits. */
public class Steps {
  static int taken;

  static void step() {
    taken++;
  }

  public static void main(String[] args) throws InterruptedException {
    while (taken < Integer.parseInt(args[0])) {
      step();
    }
    System.out.println(taken + " steps, " + System.getProperty("greeting"));
    if (args.length > 1 && args[1].equals("wait")) {
      Thread.sleep(300_000);
    } else if (args.length > 1) {
      System.exit(Integer.parseInt(args[1]));
    }
  }
}
