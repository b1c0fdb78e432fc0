package com.example;

/** Ends in the way that its argument names. */
public class Ending {
  public static void main(String[] args) throws Exception {
    Runtime.getRuntime().addShutdownHook(new Thread(Ending::hook));
    work();
    switch (args[0]) {
      case "exit":
        System.exit(7);
        break;
      case "handled":
        Thread.setDefaultUncaughtExceptionHandler(
            (thread, error) -> System.out.println("handled " + error + " on " + thread.getName()));
        throw new IllegalStateException("boom");
      case "throw":
        throw new IllegalStateException("boom");
      case "outlive":
        Thread main = Thread.currentThread();
        new Thread(() -> outlive(main)).start();
        break;
      case "deep":
        System.out.println("reached " + descend(200_000));
        break;
      case "wait":
        System.out.println(ProcessHandle.current().pid());
        System.in.read();
        Runtime.getRuntime().halt(9);
        break;
      default:
        System.out.println("returning");
    }
  }

  static void work() {}

  static int descend(int depth) {
    return depth == 0 ? 0 : 1 + descend(depth - 1);
  }

  static void outlive(Thread main) {
    try {
      main.join();
      System.out.println("main has ended");
    } catch (InterruptedException e) {
      System.out.println("interrupted");
    }
  }

  static void hook() {
    try {
      Thread.sleep(50);
      work();
      System.out.println("hook ran");
    } catch (InterruptedException e) {
      System.out.println("hook interrupted");
    }
  }
}
