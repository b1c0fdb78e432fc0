package wrench.agent.routes;

/** Decides which hand-offs and statements get a stack walk. A lost update does no harm. */
final class WalkAllowance {
  private static final long MOST_SAVED_NANOS = 200_000_000;

  /** Two statements that take turns at one place would else be walked each time. */
  private static final long USUAL_WALK_NANOS = 50_000;

  /** Of one core's time, for hand-offs. */
  private final double share;

  /** By a hash of statement and route: that hash, and how often they have come together. */
  private final int[] runs = new int[2 << 12];

  private volatile long balance = MOST_SAVED_NANOS;
  private volatile long chargedAt = System.nanoTime();

  WalkAllowance(double share) {
    this.share = share;
  }

  boolean allows(long now) {
    return balanceAt(now) > 0;
  }

  /** A statement's first runs on a route are walked, and then ever fewer. */
  boolean isDue(String statement, Request request) {
    int hash =
        (statement.hashCode() * 31 + (request == null ? 0 : request.routeHash())) * 0x9E3779B9;
    int place = 2 * (hash >>> 20);
    if (runs[place] != hash) {
      long now = System.nanoTime();
      if (runs[place + 1] > 0 && !allows(now)) {
        return false;
      }
      charge(runs[place + 1] > 0 ? USUAL_WALK_NANOS : 0, now);
      runs[place] = hash;
      runs[place + 1] = 0;
    }
    return Integer.bitCount(++runs[place + 1]) == 1;
  }

  void charge(long nanos, long now) {
    balance = balanceAt(now) - nanos;
    chargedAt = now;
  }

  private long balanceAt(long now) {
    return Math.min(balance + (long) ((now - chargedAt) * share), MOST_SAVED_NANOS);
  }
}
