package wrench.agent.session;

import wrench.agent.config.Options;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.ThreadMeters;

/** What a session does by the clock: its delay, its duration, and the refreshing of its profile. */
final class Schedule implements Monitor {
  private static final long MILLI = 1_000_000;
  private static final long FIRST_REFRESH_NANOS = 300 * MILLI;
  private static final long HARVEST_NANOS = 6000 * MILLI;
  private static final long TENDING_NANOS = 250 * MILLI;

  /** Work this cheap never delays the next, where promptness counts. */
  private static final long CHEAP_NANOS = 20 * MILLI;

  private final Session session;
  private final Options options;
  private final long createdAt = System.nanoTime();
  private long refreshAt;
  private long harvestAt = createdAt + HARVEST_NANOS;
  private long openedAt;
  private ActiveRecording divided;
  private long intervalEnd;
  private boolean opened;
  private boolean refreshed;
  private volatile boolean refreshWanted;

  Schedule(Session session, Options options) {
    this.session = session;
    this.options = options;
    refreshEarly(createdAt);
  }

  void refreshSoon() {
    refreshWanted = true;
  }

  @Override
  public long poll(long now) {
    ActiveRecording active = session.active();
    long untilEdge = Long.MAX_VALUE;
    if (!active.kept) {
      untilEdge = createdAt + options.delayMillis * MILLI - now;
      if (untilEdge <= 0) {
        session.endDelay(this);
        refreshEarly(System.nanoTime());
        return 0;
      }
    } else if (options.durationMillis > 0) {
      if (!opened) {
        opened = true;
        openedAt = active.recording.startedAt;
      }
      untilEdge = openedAt + options.durationMillis * MILLI - now;
      if (untilEdge <= 0) {
        session.endDuration(this);
        return 0;
      }
    }
    long untilInterval = active.kept ? divide(active) : Long.MAX_VALUE;
    active.tendJfr();
    // Such work must not make the recording start or end late.
    boolean edgeIsNear = untilEdge < 150 * MILLI;
    if (!edgeIsNear && active.hasJfr() && now - harvestAt >= 0) {
      long before = ThreadMeters.ownWorkNanos();
      active.harvest();
      harvestAt =
          System.nanoTime() + Math.max(HARVEST_NANOS, 50 * (ThreadMeters.ownWorkNanos() - before));
    }
    if (refreshWanted || (!edgeIsNear && now - refreshAt >= 0)) {
      refreshWanted = false;
      long before = ThreadMeters.ownWorkNanos();
      session.refresh();
      // The first is dear only because it loads classes.
      long cost = ThreadMeters.ownWorkNanos() - before;
      boolean prompt = session.watched || now - createdAt < Pace.YOUNG_NANOS;
      long pause = !refreshed ? 0 : prompt ? promptPause(cost) : Pace.THRIFT / 2 * cost;
      refreshed = true;
      refreshAt = System.nanoTime() + Math.max(options.intervalMillis * MILLI, pause);
    }
    long after = System.nanoTime();
    long untilRefresh = edgeIsNear ? Long.MAX_VALUE : refreshAt - after;
    return Math.min(
        Math.min(Math.min(untilEdge, untilInterval) - (after - now), untilRefresh), TENDING_NANOS);
  }

  /** Ends an interval if that is due, and returns the time until the next end. */
  private long divide(ActiveRecording active) {
    long length = options.intervalMillis * MILLI;
    if (divided != active) {
      divided = active;
      intervalEnd = length;
    }
    if (active.recording.elapsedNanos() >= intervalEnd) {
      boolean first = intervalEnd == length;
      long before = ThreadMeters.ownWorkNanos();
      active.closeInterval();
      long pause = first ? 0 : promptPause(ThreadMeters.ownWorkNanos() - before + CHEAP_NANOS / 2);
      // Whole multiples, so that a window of round figures needs no widening.
      intervalEnd = ((active.recording.elapsedNanos() + Math.max(pause, 0)) / length + 1) * length;
    }
    return intervalEnd - active.recording.elapsedNanos();
  }

  private static long promptPause(long cost) {
    return Pace.THRIFT_WHILE_YOUNG * (cost - CHEAP_NANOS);
  }

  private void refreshEarly(long recordingStart) {
    refreshAt = recordingStart + Math.min(FIRST_REFRESH_NANOS, options.intervalMillis * MILLI);
  }
}
