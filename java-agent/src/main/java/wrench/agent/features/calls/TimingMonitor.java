package wrench.agent.features.calls;

import wrench.agent.core.Calibration;
import wrench.agent.core.ProbeCosts;
import wrench.agent.core.Recording;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.Shutdowns;
import wrench.agent.hotspot.ThreadMeters;

/** Lets quiet methods be timed again, notices the shutdown, and measures what the probes cost. */
final class TimingMonitor implements Monitor {
  private static final long PERIOD_NANOS = 20_000_000;
  private static final long CALIBRATE_AFTER_NANOS = 100_000_000;
  private static final int COUNTED_ROUNDS = 8;

  private final Recording recording;
  private long renewAt = System.nanoTime();
  private int countedRounds;
  private int polls;

  TimingMonitor(Recording recording) {
    this.recording = recording;
  }

  @Override
  public long poll(long now) {
    if (recording.policy.busyMethods() > 0 && now - renewAt >= 0) {
      long before = ThreadMeters.ownWorkNanos();
      recording.renewQuietMethods();
      renewAt = now + Math.max(2 * PERIOD_NANOS, 200 * (ThreadMeters.ownWorkNanos() - before));
    }
    if (recording.shutdownSeenAt == 0 && Shutdowns.inProgress()) {
      recording.shutdownSeenAt = System.nanoTime();
    }
    calibrate();
    return recording.elapsedNanos() < Pace.YOUNG_NANOS ? PERIOD_NANOS : Pace.relaxed(now);
  }

  /** Off the start-up path, and only what this recording turns out to need. */
  private void calibrate() {
    if (ProbeCosts.timedCallNanos == 0 && recording.elapsedNanos() > CALIBRATE_AFTER_NANOS) {
      Calibration.timeTimedCalls(recording.classes);
    }
    boolean wanted = countedRounds < COUNTED_ROUNDS || ProbeCosts.countedCallPicos == 0;
    if (recording.policy.busyMethods() > 0 && wanted && ++polls % (1 + countedRounds / 4) == 0) {
      countedRounds++;
      Calibration.timeCountedCalls();
    }
  }
}
