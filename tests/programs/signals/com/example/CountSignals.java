package com.example;

import java.util.concurrent.atomic.AtomicInteger;
import sun.misc.Signal;

/** Prints a line for each interrupt, and their number once it is terminated. */
public class CountSignals {
  public static void main(String[] args) throws Exception {
    AtomicInteger interrupts = new AtomicInteger();
    Signal.handle(new Signal("INT"), signal -> System.out.println(interrupts.incrementAndGet()));
    Signal.handle(new Signal("TERM"), signal -> System.exit(interrupts.get()));
    System.out.println("ready");
    Thread.sleep(Long.MAX_VALUE);
  }
}
