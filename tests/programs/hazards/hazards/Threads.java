package hazards;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;

/** Threads that are awkward to tell apart, and calls that are still running at the exit. */
public class Threads {
  static class Disguised extends Thread {
    Disguised() {
      super("disguised");
    }

    @Override
    public long getId() {
      return 1;
    }

    @Override
    public int hashCode() {
      throw new AssertionError("only a probe would ask");
    }

    @Override
    public void run() {
      for (int i = 0; i < 200_000; i++) {
        shared();
      }
    }
  }

  static class Slow extends Threads {
    Slow() {
      super();
      for (long start = System.nanoTime(); System.nanoTime() - start < 200_000; ) {}
    }
  }

  static void shared() {}

  static void task() {}

  static void serve(CountDownLatch started) {
    started.countDown();
    while (true) {
      LockSupport.park();
    }
  }

  static void leave() throws InterruptedException {
    Thread.sleep(100);
    System.exit(0);
  }

  static void inHook() {}

  public static void main(String[] arguments) throws InterruptedException {
    CountDownLatch started = new CountDownLatch(1);
    new Thread(() -> serve(started), "server").start();
    started.await();
    Thread[] disguised = {new Disguised(), new Disguised()};
    for (Thread thread : disguised) {
      thread.start();
    }
    disguised[0].run();
    for (Thread thread : disguised) {
      thread.join();
    }
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "1");
    for (int i = 0; i < 50; i++) {
      CountDownLatch done = new CountDownLatch(1);
      ForkJoinPool.commonPool().execute(() -> {
        task();
        done.countDown();
      });
      done.await();
      Thread.sleep(1);
    }
    // Snapshots catch this thread going in and out of a constructor that never throws.
    for (int i = 0; i < 1500; i++) {
      new Slow();
      for (long start = System.nanoTime(); System.nanoTime() - start < 200_000; ) {}
    }
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      LockSupport.parkNanos(100_000_000);
      inHook();
    }));
    leave();
  }
}
