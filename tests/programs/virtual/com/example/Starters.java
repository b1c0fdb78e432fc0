package com.example;

import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.ReentrantLock;

/** Three virtual threads, each kept in another place by the JDK, wait for a lock to the end. */
public class Starters {
  static ThreadFactory named(String name) {
    return Thread.ofVirtual().name(name).factory();
  }

  public static void main(String[] args) throws InterruptedException {
    ReentrantLock lock = new ReentrantLock();
    lock.lock();
    named("alone").newThread(lock::lock).start();
    Executors.newThreadPerTaskExecutor(named("per-task")).execute(lock::lock);
    Executors.newFixedThreadPool(1, named("pooled")).execute(lock::lock);
    while (lock.getQueueLength() < 3) {
      Thread.sleep(1);
    }
    Thread.sleep(200);
  }
}
