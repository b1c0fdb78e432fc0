package wrench.agent.session;

import java.util.Map;
import wrench.agent.core.Recording;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.CompilerHints;
import wrench.agent.hotspot.Loaders;
import wrench.agent.output.Tables;

/** Keeps the agent itself small and out of the JIT's way, whatever the features. */
final class Upkeep implements Monitor {
  private static final long PERIOD_NANOS = 20_000_000;

  /** Later than a program that does nothing lasts, and sooner than the agent's code gets hot. */
  private static final int HINT_AT_POLL = 2;

  private final Recording recording;
  private int polls;

  Upkeep(Recording recording) {
    this.recording = recording;
  }

  @Override
  public long poll(long now) {
    if (polls == HINT_AT_POLL) {
      CompilerHints.give(recording.classes.instrumentation, recording.policy.timesEveryCall());
    }
    boolean threadsEnd = true;
    if (recording.lock.tryLock()) {
      try {
        threadsEnd = recording.retireEndedThreads();
      } finally {
        recording.lock.unlock();
      }
    }
    if (++polls % 500 == 0) {
      Loaders.forgetCollected();
    }
    return threadsEnd || recording.elapsedNanos() < Pace.YOUNG_NANOS
        ? PERIOD_NANOS
        : Pace.relaxed(now);
  }

  @Override
  public void write(Tables tables) {
    tables.describe(
        "memory",
        Map.of("budget_bytes", recording.budget.limit, "used_bytes", recording.budget.used()));
  }
}
