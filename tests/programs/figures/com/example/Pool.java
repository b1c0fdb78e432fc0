package com.example;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A server's shape: a hundred workers that wait for tasks, and one task. */
public class Pool {
  @SuppressWarnings("serial")
  static class Tasks extends LinkedBlockingQueue<Runnable> {
    @Override
    public Runnable take() throws InterruptedException {
      return super.take();
    }
  }

  static long task() {
    return Clock.burn(400);
  }

  public static void main(String[] arguments) throws Exception {
    ThreadPoolExecutor pool = new ThreadPoolExecutor(100, 100, 0, TimeUnit.SECONDS, new Tasks());
    pool.prestartAllCoreThreads();
    pool.submit(Pool::task).get();
    pool.shutdown();
  }
}
