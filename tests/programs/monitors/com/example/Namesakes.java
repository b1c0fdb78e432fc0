package com.example;

import java.util.ArrayList;
import java.util.List;

/** Threads with names like those of wrench's own wait 600 ms for a monitor, and make 100 calls. */
public class Namesakes {
  static final Object GATE = new Object();
  static int steps;

  static void step() {
    steps++;
  }

  static void pass() {
    synchronized (GATE) {
      for (int i = 0; i < 100; i++) {
        step();
      }
    }
  }

  public static void main(String[] names) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    synchronized (GATE) {
      for (String name : names) {
        Thread thread = new Thread(Namesakes::pass, name);
        threads.add(thread);
        thread.start();
        while (thread.getState() != Thread.State.BLOCKED) {
          Thread.sleep(1);
        }
      }
      Thread.sleep(600);
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }
}
