package wrench.agent.monitors;

import wrench.agent.runtime.Recording;

/**
 * Watches waits for locks. Samples run from the first moment and cost little; the flight recorder
 * costs some tenths of a second to start, so it joins them only once contention lasts. A burst, as
 * when a pool's threads all load the same classes, is over before it could run.
 */
public final class BlockMonitor implements Starting {
  private static final long STRETCH_NANOS = 1000 * Ticks.MILLI;
  private static final int BLOCKS_OF_A_BUSY_STRETCH = 20;
  private static final int BUSY_STRETCHES_WORTH_TIMING = 2;

  private final Recording recording;
  private final FlightFeed flight;
  private final boolean tracing;
  private final Ticks ticks;
  private final BlockLog log;
  private final BlockSampler sampler;
  private final Deadlocks deadlocks;
  private Long timedFrom;
  private long stretchEnd = STRETCH_NANOS;
  private int busyStretches;

  public BlockMonitor(Surroundings around, boolean tracing) {
    recording = around.recording;
    flight = around.flight;
    this.tracing = tracing;
    ticks = new Ticks(around.options.locksMillis, 100);
    log = new BlockLog(recording.budget, recording.stacks);
    sampler = new BlockSampler(recording, log);
    deadlocks = new Deadlocks(around.refreshProfile);
    if (flight != null) {
      FlightBlocks.subscribe(around, log, tracing);
    }
  }

  @Override
  public void start() {
    if (flight != null && tracing) {
      flight.startNow();
    }
    if (flight != null && flight.isRunning()) {
      timedFrom = 0L;
    }
  }

  @Override
  public long poll(long now) {
    ticks.begin();
    look(false);
    return ticks.end();
  }

  @Override
  public void stop() {
    look(true);
    synchronized (log) {
      // The recorder tells of a wait only when it ends.
      for (Block block : sampler.ongoing().values()) {
        if (timedFrom != null && !block.own) {
          BlockLog.Total total = log.totalOf(block);
          total.timed++;
          total.timedNanos += block.to - block.from;
        }
      }
    }
  }

  @Override
  public void write(Tables tables) {
    synchronized (log) {
      deadlocks.writing();
      tables.table(
          "lock_watch",
          "recording",
          "period_ns",
          "timed_from_ns",
          "threshold_ns",
          "every_monitor",
          "left_out");
      long period = Math.max(sampler.meanGap(), ticks.period);
      boolean everyMonitor = tracing && (flight == null || !flight.hasGaps());
      tables.row(0, period, timedFrom, FlightBlocks.THRESHOLD_NANOS, everyMonitor, log.leftOut);
      log.write(tables);
    }
  }

  private void look(boolean last) {
    String announcement;
    boolean worthTiming;
    boolean timing = flight != null && flight.isRunning();
    synchronized (log) {
      if (timing && timedFrom == null) {
        timedFrom = recording.elapsedNanos();
      }
      sampler.sample(last);
      deadlocks.search(sampler.ongoing());
      announcement = deadlocks.takeAnnouncement(last);
      worthTiming = sampler.sawVirtualThreads || contentionLasts();
    }
    Deadlocks.print(announcement);
    if (worthTiming && flight != null && !recording.isStopped()) {
      flight.startSoon();
    }
  }

  private boolean contentionLasts() {
    long at = recording.elapsedNanos();
    if (at >= stretchEnd) {
      busyStretches = sampler.contendedBlocks >= BLOCKS_OF_A_BUSY_STRETCH ? busyStretches + 1 : 0;
      sampler.contendedBlocks = 0;
      stretchEnd = at + STRETCH_NANOS;
    }
    return busyStretches >= BUSY_STRETCHES_WORTH_TIMING;
  }
}
