package com.example;

import java.util.Scanner;
import jdk.jfr.FlightRecorder;

/**
 * Reads a name and a number, and keeps that many threads of that name at a lock until the next
 * word. Then it says whether the flight recorder runs.
 */
public class Crowd {
  public static void main(String[] args) throws Exception {
    for (Scanner in = new Scanner(System.in); in.hasNext(); ) {
      String name = in.next();
      Thread[] threads = new Thread[in.nextInt()];
      synchronized (Crowd.class) {
        for (int i = 0; i < threads.length; i++) {
          threads[i] = Help.start(name, Crowd::enter);
        }
        in.next();
      }
      Help.join(threads);
      System.out.println(FlightRecorder.isInitialized());
    }
  }

  static synchronized void enter() {}
}
