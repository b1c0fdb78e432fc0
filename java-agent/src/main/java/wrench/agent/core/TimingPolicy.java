package wrench.agent.core;

/**
 * Decides which calls are worth a clock and a stack walk, within the {@link TimingBudget}.
 *
 * <p>Every call of a method is measured while what that has lately cost is a fair share of the
 * balance. After that the method is hot, and only calls at random gaps are.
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

  /** Early enough for the optimising compiler to find the method's slot a constant. */
  static final int CALLS_OF_A_BUSY_METHOD = 200;

  /** For methods so slow that the budget's share of their own time covers their probes. */
  private static final long RESERVE_NANOS = TimingBudget.ALLOWANCE_NANOS / 4;

  /** The allowance is there to make a narrow filter exact. Among more methods it would be lost. */
  static final int METHODS_OF_A_NARROW_FILTER = 500;

  private static final int FAIR_SHARES = 4;

  /** While a method's calls grow by a factor of e. More would make no estimate much better. */
  private static final int MOST_WALKS = 500;

  private static final long QUIET_NANOS_FOR_EACH_METHOD = 8_000_000;
  private static final int MANY_BUSY_METHODS = 50;
  private static final long CALLS_BETWEEN_MARKS = 2_000;
  private static final long PLAIN_BELOW_NANOS_PER_CALL = 20_000;

  public final TimingBudget budget;

  final Timed timed;

  private final CounterSlots counters;

  // Threads update these without synchronisation: a lost update only shifts which calls are timed.
  private volatile int busyMethods;
  private long usualProbeNanos;
  private int timedMethods;

  public TimingPolicy(Timed timed, TimingBudget budget, CounterSlots counters) {
    this.timed = timed;
    this.budget = budget;
    this.counters = counters;
    busyMethods = timed == Timed.AFFORDABLE ? counters.plainMethods() : 0;
  }

  /** The hot methods that have had many calls. */
  public int busyMethods() {
    return busyMethods;
  }

  public boolean timesEveryCall() {
    return timed == Timed.ALL;
  }

  void admit(MethodTiming timing) {
    timing.hot = timed == Timed.NONE || timed == Timed.NOT_YET || timing.method.plainCounter >= 0;
    timing.gap = timing.hot ? NEVER : 1;
  }

  /** Whether this call is measured. If not, the method is hot from now on. */
  boolean measures(MethodTiming timing) {
    if (timing.hot || timed == Timed.ALL) {
      return !timing.hot;
    }
    timing.age(budget.applicationNanos());
    boolean paysItsWay = timing.ranNanos * budget.share > timing.costNanos;
    long available = paysItsWay ? budget.balance() : spare();
    if (timing.recentCostNanos * Math.min(busyMethods + 1, FAIR_SHARES) < available) {
      timing.recentCalls++;
      return true;
    }
    timing.markedAt = timing.lastTimedAt = System.nanoTime();
    timing.gap = affordableGap(timing);
    timing.recentCostNanos = 0;
    timing.hot = true;
    return false;
  }

  /** For the probe at the entry of a timed call, and for the one at its exit. */
  void charge(MethodTiming timing, long nanos) {
    budget.spend(nanos);
    if (timing.costNanos == 0 && ++timedMethods == METHODS_OF_A_NARROW_FILTER) {
      budget.keepOnly(RESERVE_NANOS);
    }
    timing.costNanos += nanos;
    timing.recentCostNanos += nanos;
    usualProbeNanos += (nanos - usualProbeNanos) / 16;
  }

  /** A gap that stood for so many calls has ended. Sets the next, and says whether to walk. */
  boolean walks(MethodTiming timing, long weight, long now) {
    timing.age(budget.applicationNanos());
    timing.recentCalls += weight;
    timing.callsSinceMark += weight;
    timing.lastTimedAt = now;
    if (timing.gap != NEVER) {
      timing.gap = isTooHotToWalk(timing, now) ? NEVER : affordableGap(timing);
    }
    return spare() > 0;
  }

  /** Whether methods may soon be only counted, so that threads had better have such counters. */
  boolean expectsPlainCounters() {
    return timed == Timed.NONE
        || (timed == Timed.AFFORDABLE
            && (busyMethods > MANY_BUSY_METHODS / 2 || counters.plainMethods() > 0));
  }

  /**
   * Whether the method has gone so long without a walk that a thread's gap should end. At this pace
   * such walks take a horizon to spend the balance.
   */
  boolean isOverdue(MethodTiming timing, long now) {
    long quiet = (now - timing.lastTimedAt) / walkedMethods();
    return timing.hot
        && timing.gap != NEVER
        && quiet > QUIET_NANOS_FOR_EACH_METHOD
        && (double) quiet * spare() > 2.0 * usualProbeNanos * TimingBudget.HORIZON_NANOS;
  }

  /** The hot methods together spend a fair share of the balance while their calls grow by e. */
  private long affordableGap(MethodTiming timing) {
    if (!timing.busy && timing.callsSeen >= CALLS_OF_A_BUSY_METHOD) {
      timing.busy = true;
      busyMethods++;
    }
    long walks = spare() / (FAIR_SHARES * walkedMethods() * (2 * usualProbeNanos + 1));
    return walks < 1
        ? Math.max(timing.recentCalls, CALLS_OF_A_BUSY_METHOD)
        : Math.max(timing.recentCalls / Math.min(walks, MOST_WALKS), 1);
  }

  /**
   * Among many busy methods, the hottest give up their walks, whose mere possibility costs compiled
   * code more than the counting does. That has to be settled before the JIT optimises them.
   */
  private boolean isTooHotToWalk(MethodTiming timing, long now) {
    // Read once: another thread may move the mark meanwhile.
    long calls = timing.callsSinceMark;
    if (calls < CALLS_BETWEEN_MARKS) {
      return false;
    }
    long nanosPerCall = (now - timing.markedAt) / calls;
    timing.markedAt = now;
    timing.callsSinceMark = 0;
    return busyMethods > MANY_BUSY_METHODS
        && nanosPerCall < PLAIN_BELOW_NANOS_PER_CALL
        && counters.countPlainly(timing.method);
  }

  private int walkedMethods() {
    return Math.max(busyMethods - counters.plainMethods(), 1);
  }

  private long spare() {
    return budget.balance() - RESERVE_NANOS;
  }
}
