package wrench.agent.monitors;

import java.util.Map;
import wrench.agent.runtime.Calibration;
import wrench.agent.runtime.Loaders;
import wrench.agent.runtime.ProbeCosts;
import wrench.agent.runtime.Recording;
import wrench.agent.runtime.ThreadMeters;

/** The probes' chores: it retires ended threads, renews timing, and calibrates. */
public final class Housekeeping implements Monitor {
  private static final long PERIOD_NANOS = 20_000_000;
  private static final long CALIBRATE_AFTER_NANOS = 100_000_000;
  private static final int COUNTED_ROUNDS = 8;

  /** Later than a program that does nothing lasts, and sooner than the agent's code gets hot. */
  private static final int HINT_AT_POLL = 2;

  private final Recording recording;
  private final boolean timesCalls;
  private long renewAt = System.nanoTime();
  private int countedRounds;
  private int polls;

  public Housekeeping(Recording recording, boolean timesCalls) {
    this.recording = recording;
    this.timesCalls = timesCalls;
  }

  @Override
  public long poll(long now) {
    if (polls == HINT_AT_POLL) {
      CompilerHints.give(recording.classes.instrumentation, recording.policy.timesEveryCall());
    }
    if (recording.lock.tryLock()) {
      try {
        recording.retireEndedThreads();
      } finally {
        recording.lock.unlock();
      }
    }
    if (recording.policy.hotMethods() > 0 && now - renewAt >= 0) {
      long before = ThreadMeters.ownWorkNanos();
      recording.renewQuietMethods();
      renewAt = now + Math.max(2 * PERIOD_NANOS, 200 * (ThreadMeters.ownWorkNanos() - before));
    }
    if (++polls % 500 == 0) {
      Loaders.forgetCollected();
    }
    if (timesCalls) {
      calibrate();
    }
    return PERIOD_NANOS;
  }

  /** Off the start-up path, and only what this recording turns out to need. */
  private void calibrate() {
    if (ProbeCosts.timedCallNanos == 0 && recording.elapsedNanos() > CALIBRATE_AFTER_NANOS) {
      Calibration.timeTimedCalls(recording.classes);
    }
    boolean wanted = countedRounds < COUNTED_ROUNDS || ProbeCosts.countedCallPicos == 0;
    if (recording.policy.hotMethods() > 0 && wanted && polls % (1 + countedRounds / 4) == 0) {
      countedRounds++;
      Calibration.timeCountedCalls();
    }
  }

  @Override
  public void write(Tables tables) {
    tables.describe(
        "memory",
        Map.of("budget_bytes", recording.budget.limit, "used_bytes", recording.budget.used()));
  }
}
