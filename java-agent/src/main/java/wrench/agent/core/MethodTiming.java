package wrench.agent.core;

import wrench.agent.hotspot.Fields;

/**
 * How one method stands with the {@link TimingPolicy}. Threads update it without synchronisation: a
 * lost update only shifts which calls are timed.
 */
public final class MethodTiming extends SharedTable.Entry {
  static final int BYTES = 112;

  private static final long LATENCY =
      Fields.UNSAFE.objectFieldOffset(MethodTiming.class, "latency");

  public final MethodInfo method;

  /** Null until a call is timed. */
  public volatile Latency latency;

  /** True once the method is too hot for every call to be measured. */
  boolean hot;

  int callsSeen;

  /** Nanoseconds of probe time that the method's own running time has paid for. */
  long credit;

  /** What it has lately borrowed from the shared pool. */
  long debt;

  /** The calls that its walks stand for, and the mean gap between them. */
  long represented;

  long gap = 1;
  long lastTimedAt;

  // Where its rate of calls was last taken.
  long markedAt;
  long representedAtMark;

  MethodTiming(MethodInfo method) {
    super(method.id);
    this.method = method;
  }

  void setLatencyOnce(Latency first) {
    Fields.swap(this, LATENCY, null, first);
  }
}
