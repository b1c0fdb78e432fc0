package wrench.agent.session;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Notes;
import wrench.agent.features.Monitor;

/** A thread that polls monitors, each when it asked to be. */
final class Poller extends AgentThread {
  private static final long FIRST_POLL_NANOS = 10_000_000;
  private static final long AFTER_FAULT_NANOS = 200_000_000;

  /** While set, the first poll waits. */
  volatile boolean held;

  private final List<Monitor> monitors;
  private final Notes notes;

  /** Made ahead, since the first use of a literal needs room in the heap. */
  private final String during;

  private volatile boolean stopping;
  private volatile boolean hurried;

  Poller(String job, List<Monitor> monitors, Notes notes) {
    super(job);
    this.monitors = monitors;
    this.notes = notes;
    during = "polling";
  }

  /** Polls every monitor now. */
  void hurry() {
    hurried = true;
    LockSupport.unpark(this);
  }

  /** Waits a little for the poll in progress, or not at all. */
  void halt(boolean wait) {
    stopping = true;
    LockSupport.unpark(this);
    long deadline = System.nanoTime() + 2_000_000_000L;
    while (wait && isAlive() && System.nanoTime() - deadline < 0) {
      // Unlike join, this leaves an interrupt of the application's thread as it is.
      LockSupport.parkNanos(200_000);
    }
  }

  @Override
  protected void work() {
    while (held && !stopping) {
      LockSupport.parkNanos(FIRST_POLL_NANOS / 10);
    }
    long[] due = new long[monitors.size()];
    Arrays.fill(due, System.nanoTime() + FIRST_POLL_NANOS);
    while (!stopping) {
      boolean all = hurried;
      hurried = false;
      long sleep = Long.MAX_VALUE;
      for (int i = 0; i < due.length && !stopping; i++) {
        if (all || System.nanoTime() - due[i] >= 0) {
          long wait = poll(monitors.get(i));
          due[i] = System.nanoTime() + wait;
        }
      }
      for (long next : due) {
        sleep = Math.min(sleep, next - System.nanoTime());
      }
      // An application that interrupts every thread must not set this one spinning.
      Thread.interrupted();
      if (!hurried && !stopping) {
        LockSupport.parkNanos(sleep);
      }
    }
  }

  @Override
  protected void failed(Throwable fault) {
    try {
      notes.error(during, fault);
    } catch (OutOfMemoryError noRoom) {
      // This thread must outlive a full heap.
    }
  }

  private long poll(Monitor monitor) {
    try {
      return monitor.poll(System.nanoTime());
    } catch (Throwable fault) {
      failed(fault);
      return AFTER_FAULT_NANOS;
    }
  }
}
