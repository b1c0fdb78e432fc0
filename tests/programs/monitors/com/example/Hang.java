package com.example;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.*;

/** Three threads deadlock on a monitor and two locks; two more only seem to, for an hour. */
public class Hang {
  static final CountDownLatch HOLDING = new CountDownLatch(5);

  public static void main(String[] args) throws Exception {
    // Threads that are in a new wait every 100 ms, and are listed before the others.
    CountDownLatch never = new CountDownLatch(1);
    for (int i = args.length == 0 ? 0 : Integer.parseInt(args[0]); i > 0; i--) {
      Help.start("restless", () -> {
        while (!never.await(70, TimeUnit.MILLISECONDS)) {}
      });
    }
    Lock p = new ReentrantLock(), q = new ReentrantLock();
    Help.start("patient-1", () -> hold(p, () -> q.tryLock(1, TimeUnit.HOURS)));
    Help.start("patient-2", () -> hold(q, () -> p.tryLock(1, TimeUnit.HOURS)));
    Lock lock = new ReentrantLock(), write = new ReentrantReadWriteLock().writeLock();
    Help.start("one", () -> enter(() -> arrive(() -> lock.lock())));
    Help.start("two", () -> hold(lock, () -> write.lock()));
    Help.start("three\u001b[2J", () -> hold(write, () -> enter(() -> {})));
    HOLDING.await();
    Help.start("bystander", () -> lock.lock());
  }

  static synchronized void enter(Help.Job then) throws Exception {
    then.run();
  }

  static void hold(Lock lock, Help.Job then) throws Exception {
    lock.lock();
    arrive(then);
  }

  static void arrive(Help.Job then) throws Exception {
    HOLDING.countDown();
    HOLDING.await();
    then.run();
  }
}
