package wrench.agent.core;

import wrench.agent.hotspot.ThreadMeters;

/**
 * One thread's wall and CPU clocks while a timed call is open. Its time is a row of stretches, each
 * either a call's or a probe's, so self times add up by construction.
 */
final class Stopwatch {
  /** A stretch this short was on the CPU throughout, which saves reading the dear CPU clock. */
  private static final long ALWAYS_ON_CPU_NANOS = 3_000;

  private static final long CPU_READING_STALE_NANOS = 60_000;

  /** The time from one probe to the next. */
  static final class Stretch {
    long wall;
    long cpu;

    /** The part of both that the probes' own clock readings enclose. */
    long probe;

    /** Whether untimed calls ran in it, so that it is not the timed call's alone. */
    boolean shared;

    /** The thread's untimed calls so far. */
    long untimed;
  }

  final Stretch last = new Stretch();

  // The sums of all stretches and probes.
  long wall;
  long cpu;

  // The last probe, from its pause to its resume.
  long probeWall;
  long probeCpu;

  long resumedAt;

  private final ThreadState thread;
  private final ThreadLog log;
  private long untimedAtResume;
  private long cpuReading;
  private long cpuReadAt = System.nanoTime() - CPU_READING_STALE_NANOS;

  Stopwatch(ThreadState thread) {
    this.thread = thread;
    this.log = thread.log;
  }

  /** In place of {@link #pause} where no timed call is open. */
  void skipUntimedCalls() {
    untimedAtResume = thread.untimedCalls();
  }

  /** Ends the stretch, into {@link #last}. */
  void pause(long now) {
    long reading = -1;
    if (log.hasCpu && now - resumedAt >= ALWAYS_ON_CPU_NANOS) {
      reading = readCpu();
    }
    measure(last, now, reading);
    untimedAtResume = last.untimed;
    if (reading >= 0) {
      cpuReading = reading;
      cpuReadAt = now;
    }
  }

  /** Adds {@link #last} to the sums. */
  void commit() {
    wall += last.wall;
    cpu += last.cpu;
    log.probeNanos += last.probe;
  }

  /** Ends the probe, and adds it to the sums. */
  void resume(long pausedAt) {
    long cpuAtPause = cpuReading + (pausedAt - cpuReadAt);
    long now = refreshCpu(System.nanoTime());
    probeWall = now - pausedAt;
    probeCpu = Math.max(Math.min(cpuReading + (now - cpuReadAt) - cpuAtPause, probeWall), 0);
    wall += probeWall;
    cpu += probeCpu;
    log.probeNanos += probeCpu;
    resumedAt = now;
  }

  /** Before a walk. The system call slows what follows it, which had better not be the method. */
  void readCpuEarly(long now) {
    if (log.hasCpu && now - cpuReadAt >= CPU_READING_STALE_NANOS / 2) {
      cpuReading = readCpu();
      // Not the time after the reading: a thread often loses its core in that system call.
      cpuReadAt = now;
    }
  }

  /** Measures the stretch so far, and changes nothing else. A negative reading is none. */
  void measure(Stretch into, long now, long reading) {
    into.wall = Math.max(now - resumedAt, 1);
    long onCpu = reading < 0 ? into.wall : reading - cpuReading - (resumedAt - cpuReadAt);
    into.cpu = Math.max(Math.min(onCpu, into.wall), 1);
    // The calibration is no finer than this, and what ran took some time.
    into.probe = Math.min(ProbeCosts.betweenReadingsNanos, into.cpu - into.cpu / 16 - 1);
    into.untimed = thread.untimedCalls();
    into.shared = into.untimed > untimedAtResume;
  }

  private long refreshCpu(long now) {
    if (!log.hasCpu || now - cpuReadAt < CPU_READING_STALE_NANOS) {
      return now;
    }
    cpuReading = readCpu();
    cpuReadAt = System.nanoTime();
    return cpuReadAt;
  }

  private long readCpu() {
    long reading = ThreadMeters.ownCpuNanos();
    log.hasCpu &= reading >= 0;
    return reading;
  }
}
