package wrench.agent.core;

import wrench.agent.hotspot.Fields;

/**
 * How one method stands with the {@link TimingPolicy}. Threads update it without synchronisation: a
 * lost update only shifts which calls are timed.
 */
public final class MethodTiming extends SharedTable.Entry {
  static final int BYTES = 128;

  private static final long LATENCY =
      Fields.UNSAFE.objectFieldOffset(MethodTiming.class, "latency");

  public final MethodInfo method;

  /** Null until a call is timed. */
  public volatile Latency latency;

  /** True once the method is too hot for every call to be measured. */
  boolean hot;

  int callsSeen;

  /** True once it is hot and has had many calls. */
  boolean busy;

  // The wall time of its measured calls, and what all its timed calls cost.
  long ranNanos;
  long costNanos;

  // These fade as the application runs.
  long recentCostNanos;
  long recentCalls;

  /** The mean number of calls between two walks. */
  long gap = 1;

  long lastTimedAt;

  // Where its rate of calls was last taken.
  long markedAt;
  long callsSinceMark;

  private long agedAt;

  MethodTiming(MethodInfo method) {
    super(method.id);
    this.method = method;
  }

  /** Lets the recent figures fade for the CPU time that the application has used since. */
  void age(long applicationNanos) {
    long passed = applicationNanos - agedAt;
    if (passed > 0) {
      agedAt = applicationNanos;
      double kept = 1 / (1 + (double) passed / TimingBudget.HORIZON_NANOS);
      recentCostNanos = (long) (recentCostNanos * kept);
      recentCalls = (long) (recentCalls * kept + 0.5);
    }
  }

  void setLatencyOnce(Latency first) {
    Fields.swap(this, LATENCY, null, first);
  }
}
