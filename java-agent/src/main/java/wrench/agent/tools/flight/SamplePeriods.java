package wrench.agent.tools.flight;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** The time that one sample stands for. */
final class SamplePeriods {
  private static final long MILLI = 1_000_000;
  private static final long LONGEST_KERNEL_TICK = 11 * MILLI;
  private static final Set<String> CLOCKS =
      Set.of("cpu", "cpu-clock", "ctimer", "itimer", "wall", "null");

  private final Settings settings;
  private final Map<Integer, Long> lastOfThread = new HashMap<>();
  private final long[] gaps = new long[10_000];
  private int gapCount;

  SamplePeriods(Settings settings) {
    this.settings = settings;
  }

  void sawCpuSample(int thread, long moment) {
    Long last = gapCount < gaps.length ? lastOfThread.put(thread, moment) : null;
    if (last != null && moment > last) {
      gaps[gapCount++] = moment - last;
    }
  }

  /** False where async-profiler sampled something like cache misses, or the calls of a method. */
  boolean samplesTime() {
    return CLOCKS.contains(String.valueOf(settings.option("event")));
  }

  boolean hasWallClock() {
    return settings.option("wall") != null || "wall".equals(settings.option("event"));
  }

  long cpu(long moment) {
    if (settings.isAsyncProfiler()) {
      // A timer of CPU time fires only on the kernel's ticks, whatever was asked for.
      return Math.max(settings.number("interval", 10 * MILLI), usualGap(LONGEST_KERNEL_TICK, 0));
    }
    long stated = settings.nanos("jdk.ExecutionSample", "period", moment);
    return stated > 0 ? stated : usualGap(Long.MAX_VALUE, 20 * MILLI);
  }

  long wall() {
    String option = settings.option("wall") == null ? "interval" : "wall";
    return settings.number(option, 50 * MILLI);
  }

  long inNative(long moment) {
    long stated = settings.nanos("jdk.NativeMethodSample", "period", moment);
    return stated > 0 ? stated : cpu(moment);
  }

  /** The lower quartile, since a thread's pauses are among the gaps too. */
  private long usualGap(long longest, long absent) {
    Arrays.sort(gaps, 0, gapCount);
    int count = (int) Arrays.stream(gaps, 0, gapCount).filter(gap -> gap <= longest).count();
    return count == 0 ? absent : gaps[count / 4];
  }
}
