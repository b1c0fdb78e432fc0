package wrench.agent.features.sampling;

import wrench.agent.features.Pace;
import wrench.agent.hotspot.JvmFlags;

/** How often to sample. A short run needs dense samples; a long or a busy one has plenty. */
final class Periods {
  /** A timer of CPU time fires on the kernel's ticks, which are commonly this far apart. */
  static final long SHORTEST_NANOS = 4_000_000;

  static final long USUAL_NANOS = 10_000_000;
  static final Periods FIRST = new Periods(0, 0, 512 << 10);

  /** A round of wall samples visits every thread, however idle, and so costs even a quiet JVM. */
  private static final long LONG_RUN_WALL_NANOS = 40_000_000;

  private static final long LONGEST_NANOS = 200_000_000;
  private static final long SHORT_RUN_NANOS = 2_000_000_000;
  private static final long FEWEST_BYTES = 128 << 10;
  private static final long MOST_BYTES = 1 << 30;

  /** Of each kind of time, on all threads together. */
  private static final double SAMPLES_A_SECOND = 500;

  /** At most; the {@link FrameBudget} may allow fewer. */
  private static final double ALLOCATION_SAMPLES_A_SECOND = 300;

  /**
   * ZGC's young collections keep an object that has a weak handle, so the sampled objects must stay
   * a small part of the heap.
   */
  private static final double SAMPLED_BYTES_A_SECOND =
      JvmFlags.has("-XX:+UseZGC") ? Runtime.getRuntime().maxMemory() / 64.0 : Double.MAX_VALUE;

  final long cpuNanos;
  final long wallNanos;
  final long allocatedBytes;

  private Periods(double cpuNanos, double wallNanos, double allocatedBytes) {
    this.cpuNanos = (long) Math.min(cpuNanos, LONGEST_NANOS);
    this.wallNanos = (long) Math.min(wallNanos, LONGEST_NANOS);
    this.allocatedBytes = (long) Math.min(Math.max(allocatedBytes, FEWEST_BYTES), MOST_BYTES);
  }

  /** Those at which a batch that took so many samples of each kind would have taken few enough. */
  Periods affordable(long batchNanos, int cpu, int wall, int allocations, long sampledBytes) {
    double seconds = Math.max(batchNanos, USUAL_NANOS) / 1e9;
    return new Periods(
        cpuNanos * (cpu / seconds / SAMPLES_A_SECOND),
        wallNanos * (wall / seconds / SAMPLES_A_SECOND),
        allocatedBytes
            / seconds
            * Math.max(
                allocations / ALLOCATION_SAMPLES_A_SECOND, sampledBytes / SAMPLED_BYTES_A_SECOND));
  }

  /** These, with the interval that suits a batch that is not yet read. It shrinks only slowly. */
  Periods withAllocationsOf(Periods ran, long batchNanos, int samples, long sampledBytes) {
    long suiting = ran.affordable(batchNanos, 0, 0, samples, sampledBytes).allocatedBytes;
    return new Periods(cpuNanos, wallNanos, Math.max(suiting, ran.allocatedBytes / 2));
  }

  Periods withIntervalOfAtLeast(double bytes) {
    return new Periods(cpuNanos, wallNanos, Math.max(allocatedBytes, bytes));
  }

  /** Whether the samples of allocation beyond the affordable ones cost more than a refresh does. */
  static boolean isBurst(long batchNanos, int samples) {
    return samples > ALLOCATION_SAMPLES_A_SECOND * (2 + 2 * batchNanos / 1e9);
  }

  /** These, but no denser than a recording of this age needs. */
  Periods atAge(long elapsedNanos) {
    long least = elapsedNanos < SHORT_RUN_NANOS ? SHORTEST_NANOS : USUAL_NANOS;
    long leastWall = elapsedNanos < Pace.YOUNG_NANOS ? least : LONG_RUN_WALL_NANOS;
    // The two stay out of step, so that their signals seldom meet.
    return new Periods(
        Math.max(cpuNanos, least), Math.max(wallNanos, leastWall * 11 / 8), allocatedBytes);
  }
}
