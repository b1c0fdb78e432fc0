package wrench.agent.core;

import wrench.agent.hotspot.ThreadMeters;

/**
 * One thread's wall and CPU clocks, stopped while it is inside a probe. Time passes in stretches
 * between probes, and each stretch belongs to one call, so self times add up by construction.
 */
final class Stopwatch {
  /** A stretch this short was on the CPU throughout, which saves reading the dear CPU clock. */
  private static final long ALWAYS_ON_CPU_NANOS = 3_000;

  private static final long CPU_READING_STALE_NANOS = 60_000;

  /** A stretch as it counts for the application. */
  static final class Stretch {
    long wall;
    long cpu;
    long probe;

    /** Whether untimed calls ran in it, so that it is not the timed call's alone. */
    boolean shared;

    // The thread's untimed calls so far: by probes that can walk, and by plain counters.
    long counted;
    long plain;
  }

  final Stretch last = new Stretch();

  // The sums of all stretches.
  long wall;
  long cpu;
  long probe;

  long resumedAt;

  private final ThreadState thread;
  private final ThreadLog log;
  private long countedAtResume;
  private long plainAtResume;
  private long cpuReading;
  private long cpuReadAt = System.nanoTime() - CPU_READING_STALE_NANOS;

  Stopwatch(ThreadState thread) {
    this.thread = thread;
    this.log = thread.log;
  }

  /** In place of {@link #pause} where no timed call is open. */
  void skipUntimedCalls() {
    countedAtResume = thread.countedCalls();
    plainAtResume = thread.plainCalls();
  }

  /** Ends the stretch, into {@link #last}. */
  void pause(long now) {
    long reading = -1;
    if (log.hasCpu && now - resumedAt >= ALWAYS_ON_CPU_NANOS) {
      reading = readCpu();
    }
    measure(last, now, reading);
    countedAtResume = last.counted;
    plainAtResume = last.plain;
    if (reading >= 0) {
      cpuReading = reading;
      cpuReadAt = now;
    }
  }

  /** Adds {@link #last} to the sums. */
  void commit() {
    wall += last.wall;
    cpu += last.cpu;
    probe += last.probe;
    log.removedNanos += last.probe;
  }

  void resume(long pausedAt) {
    long now = refreshCpu(System.nanoTime(), CPU_READING_STALE_NANOS);
    log.removedNanos += now - pausedAt;
    resumedAt = now;
  }

  /** Before a walk. The system call slows what follows it, which had better not be the method. */
  void readCpuEarly(long now) {
    refreshCpu(now, CPU_READING_STALE_NANOS / 2);
  }

  private long refreshCpu(long now, long staleNanos) {
    if (!log.hasCpu || now - cpuReadAt < staleNanos) {
      return now;
    }
    cpuReading = readCpu();
    cpuReadAt = System.nanoTime();
    return cpuReadAt;
  }

  /** Measures the stretch so far, and changes nothing else. A negative reading is none. */
  void measure(Stretch into, long now, long reading) {
    long elapsed = Math.max(now - resumedAt, 1);
    long onCpu = reading < 0 ? elapsed : reading - cpuReading - (resumedAt - cpuReadAt);
    onCpu = Math.max(Math.min(onCpu, elapsed), 1);
    into.counted = thread.countedCalls();
    into.plain = thread.plainCalls();
    long counted = Math.max(into.counted - countedAtResume, 0);
    // A plain counter can cost nothing at all, so only samples can tell what it did cost.
    long cost = ProbeCosts.betweenReadingsNanos + counted * ProbeCosts.countedCallPicos / 1000;
    // The calibration is no finer than this, and what ran took some time.
    into.probe = Math.min(cost, onCpu - onCpu / 16 - 1);
    into.wall = elapsed - into.probe;
    into.cpu = onCpu - into.probe;
    into.shared = counted > 0 || into.plain > plainAtResume;
  }

  private long readCpu() {
    long reading = ThreadMeters.ownCpuNanos();
    log.hasCpu &= reading >= 0;
    return reading;
  }
}
