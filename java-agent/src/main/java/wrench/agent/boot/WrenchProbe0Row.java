package wrench.agent.boot;

/**
 * One thread's counters for the methods that are only counted. The owner is a field and not an
 * element of the array, so that the JIT can check it once before a loop that counts.
 */
public final class WrenchProbe0Row {
  public static final int LENGTH = 2048;
  public static final WrenchProbe0Row NONE = new WrenchProbe0Row(null, -1, new long[0]);

  public final Thread thread;
  public final long owner;
  public final long[] counts;

  public WrenchProbe0Row(Thread thread, long owner, long[] counts) {
    this.thread = thread;
    this.owner = owner;
    this.counts = counts;
  }
}
