package wrench.agent.features.sampling;

import wrench.agent.features.Pace;

/**
 * Keeps samples of allocation to a small part of the application's CPU time. Each costs its thread
 * a walk of the stack, at nearly 2 microseconds a frame, so deep stacks get fewer.
 */
final class FrameBudget {
  private static final double FRAMES_A_CPU_SECOND = 5000;

  /** Older work fades as new work is done, so an idle batch changes nothing. */
  private static final double REMEMBERED_CPU_SECONDS = 2;

  private double cpuSeconds = Periods.USUAL_NANOS / 1e9;
  private double frameBytes;
  private volatile double leastInterval;

  FrameBudget() {}

  /** A batch that walked so many frames, with a sample for each {@code interval} bytes. */
  void add(long frames, long interval, long cpuNanos) {
    double kept = Math.exp(-cpuNanos / 1e9 / REMEMBERED_CPU_SECONDS);
    cpuSeconds = kept * cpuSeconds + cpuNanos / 1e9;
    frameBytes = kept * frameBytes + (double) frames * interval;
    leastInterval = frameBytes / (cpuSeconds * FRAMES_A_CPU_SECOND);
  }

  /** In bytes, for a recording of this age. */
  double leastInterval(long elapsedNanos) {
    boolean young = elapsedNanos < Pace.YOUNG_NANOS;
    return young ? leastInterval * Pace.THRIFT_WHILE_YOUNG / Pace.THRIFT : leastInterval;
  }
}
