package wrench.agent.features;

import wrench.agent.hotspot.ThreadMeters;

/** The pace of a monitor that looks many times in each of its intervals. */
public final class Pace {
  public static final long MILLI = 1_000_000;

  private static final long SHORTEST = 10 * MILLI;
  private static final long LONGEST = 100 * MILLI;

  /** Until this age a recording needs detail more than thrift, since the run may be short. */
  public static final long YOUNG_NANOS = 10_000 * MILLI;

  /** A monitor takes no more than one part in this many of a processor. */
  public static final int THRIFT = 400;

  public static final int THRIFT_WHILE_YOUNG = 100;

  public final long period;

  private final long createdAt = System.nanoTime();
  private long cpuAtStart;
  private long usualCost;

  public Pace(long intervalMillis, int looksInAnInterval) {
    long wanted = Math.min(intervalMillis, 1_000_000) * MILLI / looksInAnInterval;
    period = Math.max(SHORTEST, Math.min(wanted, LONGEST) / SHORTEST * SHORTEST);
  }

  /** The time until a chore that has grown less urgent, on the grid that all monitors share. */
  public static long relaxed(long now) {
    return LONGEST - Math.floorMod(now, LONGEST);
  }

  public void begin() {
    cpuAtStart = ThreadMeters.ownCpuNanos();
  }

  /** The time until the next look. Looks fall on one grid, so that monitors share a wake-up. */
  public long end() {
    long cost = ThreadMeters.ownCpuNanos() - cpuAtStart;
    // One dear look, such as the first, which loads classes, must not leave a hole.
    usualCost += (Math.min(cost, 2 * usualCost + 50_000) - usualCost) / 16;
    long now = System.nanoTime();
    return pause(now, now - createdAt);
  }

  /** Later the grid is coarser, since waking up costs more than most looks do. */
  long pause(long now, long age) {
    long thrift = age < YOUNG_NANOS ? THRIFT_WHILE_YOUNG : THRIFT;
    long grid = age < YOUNG_NANOS ? period : period == SHORTEST ? LONGEST / 2 : LONGEST;
    return grid * (1 + thrift * usualCost / grid) - Math.floorMod(now, grid);
  }
}
