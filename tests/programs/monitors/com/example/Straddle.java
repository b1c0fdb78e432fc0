package com.example;

import java.io.File;

/** A wait for a synchronized method that lasts until the flight recorder has changed files. */
public class Straddle {
  synchronized void late() {}

  public static void main(String[] args) throws Exception {
    File temporary = new File(System.getProperty("java.io.tmpdir"));
    File first = temporary.listFiles((folder, name) -> name.matches("wrench-.*jfr"))[0];
    Straddle lock = new Straddle();
    Thread thread;
    synchronized (lock) {
      thread = Help.startWaiting("late", lock::late);
      do {
        Thread.sleep(500);
      } while (first.exists());
    }
    thread.join();
  }
}
