package wrench.agent.features.locks;

import java.util.Map;
import wrench.agent.core.Recording;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.VirtualThreads;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.output.Tables;

/**
 * Watches waits for locks. Samples run from the first moment and cost little; the flight recorder
 * costs some tenths of a second to start, so it joins them only once contention lasts. A burst, as
 * when a pool's threads all load the same classes, is over before it could run.
 */
public final class BlockMonitor implements Monitor {
  private static final long STRETCH_NANOS = 1000 * Pace.MILLI;
  private static final int BLOCKS_OF_A_BUSY_STRETCH = 20;
  private static final int BUSY_STRETCHES_WORTH_TIMING = 2;

  private final Recording recording;
  private final JfrFeed jfr;
  private final boolean tracing;
  private final Pace pace;
  private final BlockLog log;
  private final BlockSampler sampler;
  private final Pace virtualPace;
  private final VirtualBlockSampler virtualSampler;
  private final Deadlocks deadlocks;
  private long virtualDue = System.nanoTime();
  private Long timedFrom;
  private long stretchEnd = STRETCH_NANOS;
  private int busyStretches;

  public BlockMonitor(FeatureContext context, boolean tracing) {
    recording = context.recording;
    jfr = context.jfr;
    this.tracing = tracing;
    pace = new Pace(context.options.locksMillis, 100);
    log = new BlockLog(recording.budget, recording.stacks);
    log.routes = context.routes;
    sampler = new BlockSampler(recording, log);
    virtualPace = new Pace(context.options.locksMillis, 100);
    virtualSampler = new VirtualBlockSampler(recording, log);
    deadlocks = new Deadlocks(context.refreshProfile);
    if (jfr != null) {
      JfrBlocks.subscribe(context, log, tracing);
    }
  }

  @Override
  public void start() {
    if (jfr != null && tracing) {
      jfr.startNow();
    }
    if (jfr != null && jfr.isRunning()) {
      timedFrom = 0L;
    }
  }

  @Override
  public long poll(long now) {
    // A crowd of virtual threads must not slow the looks at platform threads.
    if (System.nanoTime() - virtualDue >= 0) {
      virtualPace.begin();
      synchronized (log) {
        virtualSampler.sample();
      }
      virtualDue = System.nanoTime() + virtualPace.end() - virtualPace.period / 2;
    }
    pace.begin();
    look(false);
    return pace.end();
  }

  @Override
  public void stop() {
    look(true);
    synchronized (log) {
      virtualSampler.sample();
      virtualSampler.release();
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
          "left_out",
          "virtual_threads",
          "virtual_period_ns",
          "virtual_scaled",
          "virtual_hidden");
      long period = Math.max(sampler.meanGap(), pace.period);
      boolean everyMonitor = tracing && (jfr == null || !jfr.hasGaps());
      tables.row(
          0,
          period,
          timedFrom,
          JfrBlocks.THRESHOLD_NANOS,
          everyMonitor,
          log.leftOut,
          virtualSampler.mostAlive,
          Math.max(virtualSampler.meanGap(), pace.period),
          virtualSampler.scaled,
          VirtualThreads.someAreHidden());
      log.write(tables);
    }
  }

  private void look(boolean last) {
    String announcement;
    boolean worthTiming;
    boolean timing = jfr != null && jfr.isRunning();
    synchronized (log) {
      if (timing && timedFrom == null) {
        timedFrom = recording.elapsedNanos();
      }
      sampler.sample(last);
      Map<Long, Block> ongoing = virtualSampler.ongoing();
      ongoing.putAll(sampler.ongoing());
      deadlocks.search(ongoing);
      announcement = deadlocks.takeAnnouncement(last);
      worthTiming = contentionLasts();
    }
    Deadlocks.print(announcement);
    if (worthTiming && jfr != null && !recording.isStopped()) {
      jfr.startSoon();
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
