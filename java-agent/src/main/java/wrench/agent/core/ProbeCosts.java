package wrench.agent.core;

/** What the probes cost on this machine, as far as {@link Calibration} has got. */
public final class ProbeCosts {
  /** What lies between two probes' clock readings even if the application does nothing. */
  public static volatile long betweenReadingsNanos = clockNanos();

  /** The whole of a timed call, or 0 until it is known. */
  public static volatile long timedCallNanos;

  /** A call that is only counted, or 0 until it is known. */
  public static volatile long countedCallPicos;

  private ProbeCosts() {}

  /**
   * A figure anywhere near a reading of the clock comes from code that is not yet fully compiled.
   */
  static void countedCallSeen(long picos) {
    boolean compiled = picos < clockNanos() * 1000 / 12;
    if (compiled && (countedCallPicos == 0 || picos < countedCallPicos)) {
      countedCallPicos = picos;
    }
  }

  private static long clockNanos() {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 200; i++) {
      long before = System.nanoTime();
      least = Math.min(least, System.nanoTime() - before);
    }
    return least;
  }
}
