package wrench.agent;

import java.util.concurrent.locks.LockSupport;

/** A thread that the application's exit does not wait for, and that prints nothing. */
abstract class Java8Thread extends Thread {
  Java8Thread(String job) {
    super(rootGroup(), "wrench-" + job);
    setDaemon(true);
    setContextClassLoader(null);
  }

  abstract void work() throws Exception;

  void failed(Throwable fault) {}

  @Override
  public final void run() {
    try {
      work();
    } catch (Throwable fault) {
      failed(fault);
    }
  }

  static void pause(long millis) {
    // An application that interrupts every thread must not set this one spinning.
    Thread.interrupted();
    LockSupport.parkNanos(millis * 1_000_000);
  }

  private static ThreadGroup rootGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }
}
