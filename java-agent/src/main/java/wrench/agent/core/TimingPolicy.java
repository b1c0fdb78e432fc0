package wrench.agent.core;

/**
 * Decides which calls are worth a clock and a stack walk.
 *
 * <p>Every call of a method is measured while the method's own running time pays for that, or while
 * it borrows no more than a fair share of a pool that refills as the program runs. After that it is
 * hot, and only calls at random gaps are. Costs are nominal, so a busy machine makes no method hot.
 */
public final class TimingPolicy {
  /** Which calls are timed. */
  public enum Timed {
    ALL,
    AFFORDABLE,
    NOT_YET,
    NONE
  }

  static final long NEVER = Long.MAX_VALUE / 2;

  private static final long FREE_CALLS_NANOS = 200_000;
  private static final long MOST_CREDIT_NANOS = 50_000_000;
  private static final long MOST_FROM_A_WAIT_NANOS = 100_000;
  private static final long POOL_NANOS = 320_000_000;
  private static final int POOL_PERCENT_OF_TIME = 2;
  private static final int FAIR_SHARES = 4;
  private static final long DEBT_FORGIVEN_NANOS = 4_000_000_000L;

  /** All hot methods together get about one walk in this time, once they have run a while. */
  private static final long WALK_INTERVAL_NANOS = 2_000_000;

  /** Walks shared among the hot methods each time that their calls grow by a factor of e. */
  private static final int EARLY_WALKS = 1200;

  private static final int MANY_HOT_METHODS = 50;
  private static final long CALLS_BETWEEN_MARKS = 2_000;
  private static final long PLAIN_BELOW_NANOS_PER_CALL = 20_000;

  final Timed timed;

  private final CounterSlots counters;
  private long pool = POOL_NANOS;
  private long refilledAt = System.nanoTime();
  private int borrowers;
  private volatile int hotMethods;

  TimingPolicy(Timed timed, CounterSlots counters) {
    this.timed = timed;
    this.counters = counters;
    hotMethods = timed == Timed.AFFORDABLE ? counters.plainMethods() : 0;
  }

  public int hotMethods() {
    return hotMethods;
  }

  public boolean timesEveryCall() {
    return timed == Timed.ALL;
  }

  void admit(MethodTiming timing) {
    timing.hot = timed == Timed.NONE || timed == Timed.NOT_YET || timing.method.plainCounter >= 0;
    timing.gap = timing.hot ? NEVER : 1;
    timing.credit = FREE_CALLS_NANOS;
  }

  /** Charges a measured call, and finds the method hot if it cannot afford another. */
  void chargeMeasured(MethodTiming timing, int stackDepth, long now) {
    if (timed == Timed.ALL) {
      return;
    }
    // A wide filter makes every call dearer: thousands of methods would each take their share.
    long cost = (2000 + 50L * stackDepth) * (16 + Math.min(borrowers, 100)) / 16;
    // A thread that had to wait for a processor brings an old reading, which must turn no clock
    // back.
    long idle = Math.min(Math.max(now - timing.lastTimedAt, 0), DEBT_FORGIVEN_NANOS);
    timing.lastTimedAt = Math.max(timing.lastTimedAt, now);
    if (timing.credit > 0) {
      timing.credit -= cost;
      return;
    }
    long refill = Math.max(now - refilledAt, 0) * POOL_PERCENT_OF_TIME / 100;
    refilledAt = Math.max(refilledAt, now);
    pool = Math.max(Math.min(pool + refill, POOL_NANOS) - cost, 0);
    borrowers += timing.debt == 0 ? 1 : 0;
    long share = pool / FAIR_SHARES;
    timing.debt = Math.max(timing.debt - share * idle / DEBT_FORGIVEN_NANOS, 0) + cost;
    if (timing.debt > share && !timing.hot) {
      timing.hot = true;
      timing.markedAt = now;
      hotMethods++;
    }
  }

  /**
   * Own time counts for more, as all the callers above a slow call share its total. A wait pays for
   * only a few calls: on busy processors it befalls the quickest methods too.
   */
  void earn(MethodTiming timing, long ownNanos, long totalNanos, long cpuNanos) {
    long earned =
        Math.min(ownNanos / 25 + totalNanos / 500, cpuNanos / 25 + MOST_FROM_A_WAIT_NANOS);
    timing.credit = Math.min(timing.credit + earned, MOST_CREDIT_NANOS);
  }

  /** Sets the method's next mean gap after a walk that stood for so many calls. */
  void walked(MethodTiming timing, long weight, long now) {
    int hot = Math.max(hotMethods, 1);
    timing.represented += weight;
    double elapsed = Math.max(now - timing.lastTimedAt, 1);
    timing.lastTimedAt = Math.max(timing.lastTimedAt, now);
    if (timing.gap == NEVER || isTooHotToWalk(timing, now)) {
      timing.gap = NEVER;
      return;
    }
    long byCount = timing.represented / Math.max(Math.min(EARLY_WALKS / hot, 500), 1);
    // The gap drifts to where walks come at the wanted interval, whatever the threads that call.
    double step = elapsed > walkInterval() ? 0.7 : 1.25;
    long byRate = (long) Math.ceil(timing.gap * (weight < timing.gap / 8 ? 1 : step));
    timing.gap = Math.max(Math.min(byCount, Math.max(byRate, earlyFloor(byCount, hot))), 1);
  }

  /** Whether methods may soon be only counted, so that threads had better have such counters. */
  boolean expectsPlainCounters() {
    return timed == Timed.NONE
        || (timed == Timed.AFFORDABLE
            && (hotMethods > MANY_HOT_METHODS / 2 || counters.plainMethods() > 0));
  }

  /**
   * Among many hot methods, the hottest give up their walks, whose mere possibility costs compiled
   * code more than the counting does. That has to be settled before the JIT optimises them.
   */
  private boolean isTooHotToWalk(MethodTiming timing, long now) {
    // Read once: another thread may move the mark meanwhile.
    long calls = timing.represented - timing.representedAtMark;
    if (calls < CALLS_BETWEEN_MARKS) {
      return false;
    }
    long nanosPerCall = (now - timing.markedAt) / calls;
    timing.markedAt = now;
    timing.representedAtMark = timing.represented;
    return hotMethods > MANY_HOT_METHODS
        && nanosPerCall < PLAIN_BELOW_NANOS_PER_CALL
        && counters.countPlainly(timing.method);
  }

  /** Whether a thread has waited so long for the method's next walk that its gap should end. */
  boolean isOverdue(MethodTiming timing, long now) {
    return timing.hot && timing.gap != NEVER && now - timing.lastTimedAt > 4 * walkInterval();
  }

  private long walkInterval() {
    return WALK_INTERVAL_NANOS * Math.max(hotMethods, 1);
  }

  /** With many hot methods each has too few walks for its gap to drift up in time. */
  private static long earlyFloor(long byCount, int hot) {
    return hot > 100 ? byCount : 0;
  }
}
