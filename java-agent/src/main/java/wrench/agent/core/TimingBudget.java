package wrench.agent.core;

import wrench.agent.hotspot.AtomicCounter;

/**
 * The CPU time that all timed calls together may cost: one allowance, and a share of the
 * application's own CPU time. Every thread spends from it, and one monitor pays in.
 */
public final class TimingBudget {
  static final long ALLOWANCE_NANOS = 150_000_000;

  /** The CPU time whose share can be saved up, so that a quiet hour buys no long stall. */
  static final long HORIZON_NANOS = 8_000_000_000L;

  final double share;

  private final AtomicCounter spent = new AtomicCounter();
  private volatile long granted = ALLOWANCE_NANOS;
  private volatile long forgone;
  private volatile long applicationNanos;

  public TimingBudget(double share) {
    this.share = share;
  }

  /** The application has used so much more CPU time. */
  public void earn(long cpuNanos) {
    long room = Math.max((long) (share * HORIZON_NANOS), ALLOWANCE_NANOS) - balance();
    granted += Math.min((long) (share * cpuNanos), room);
    applicationNanos += cpuNanos;
  }

  public long spentNanos() {
    return spent.get();
  }

  public long applicationNanos() {
    return applicationNanos;
  }

  void spend(long nanos) {
    spent.add(nanos);
  }

  /** Gives up the part of the balance that exceeds this. */
  void keepOnly(long nanos) {
    forgone += Math.max(balance() - nanos, 0);
  }

  long balance() {
    return granted - forgone - spent.get();
  }
}
