package com.example;

/** Methods too hot to be timed on every call. */
public class Hot {
  static int sink;

  static int shared(int n) {
    if (n % 1000 == 0) {
      throw Cheap.FAILURE;
    }
    // Enough work that samples fall into the method itself, and not only into its probes.
    for (int i = 0; i < 16; i++) {
      n = n * n + 1;
    }
    return n;
  }

  static class Cheap {
    static final RuntimeException FAILURE = new IllegalStateException();
  }

  static class Worker implements Runnable {
    @Override
    public void run() {
      int sum = 0;
      for (int i = 0; i < 3_000_000; i++) {
        try {
          sum += shared(i);
        } catch (IllegalStateException expected) {
          sum++;
        }
      }
      sink = sum;
    }
  }

  static class Point {
    final int x;

    Point(int x) {
      this.x = x;
    }
  }

  static void early() {
    for (int i = 0; i < 3_000_000; i++) {
      sink += new Point(i).x;
    }
  }

  static void late() {
    for (int i = 0; i < 1_000_000; i++) {
      sink += new Point(i).x;
    }
  }

  static void onceSleeps(int n) {
    if (n == 5_000_000) {
      Clock.sleep(200);
    }
  }

  static void onceSpins(int n) {
    if (n == 5_000_000) {
      sink += (int) Clock.burn(200);
    }
  }

  static void turnsSlow(boolean slow) {
    if (slow) {
      Clock.sleep(60);
    }
  }

  static void afterwards() {
    sink++;
  }

  public static void main(String[] arguments) throws InterruptedException {
    Clock.cpu();
    Thread[] threads = new Thread[4];
    for (int i = 0; i < threads.length; i++) {
      threads[i] = new Thread(new Worker(), "worker-" + i);
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    early();
    late();
    
    for (int i = 0; i < 10_000_000; i++) {
      onceSleeps(i);
      onceSpins(i);
      turnsSlow(false);
    }
    for (int i = 0; i < 20; i++) {
      turnsSlow(true);
    }
    for (int i = 0; i < 10; i++) {
      afterwards();
    }
  }
}
