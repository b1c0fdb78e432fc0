package com.example;

import jdk.jfr.FlightRecorder;

/** Says whether the flight recorder runs after one burst of contention, and after many. */
public class Crowd {
  public static void main(String[] args) throws Exception {
    burst();
    Thread.sleep(2200);
    System.out.println(FlightRecorder.isInitialized());
    for (int i = 0; i < 300 && !FlightRecorder.isInitialized(); i++) {
      burst();
    }
    System.out.println(FlightRecorder.isInitialized());
  }

  static void burst() throws InterruptedException {
    Thread[] threads = new Thread[32];
    synchronized (Crowd.class) {
      for (int i = 0; i < threads.length; i++) {
        threads[i] = Help.start("worker", Crowd::enter);
      }
      Thread.sleep(200);
    }
    Help.join(threads);
  }

  static synchronized void enter() {}
}
