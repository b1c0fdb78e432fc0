package wrench.agent.features.heap;

import java.util.concurrent.locks.LockSupport;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.Shutdowns;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.output.Tables;

/**
 * Decides when the flight recorder lists its old objects, and under {@code heap: true} when the
 * application is paused to find what holds them. The pauses grow rarer as the recording goes on.
 */
final class Inspector implements Monitor {
  private static final long PERIOD_NANOS = 100 * Pace.MILLI;

  /** Holders are sought once the heap's floor has risen by this, and then each time it doubles. */
  private static final long FIRST_RISE_BYTES = 16 << 20;

  /** A JVM is made to collect if it has not done so for this part of the recording. */
  private static final int QUIET_PART = 4;

  private static final long SHORTEST_GAP_NANOS = 500 * Pace.MILLI;
  private static final int LISTINGS_IN_A_RECORDING = 5;
  private static final long HEAP_BYTES_TO_INSPECT = 8 << 20;

  private final Recording recording;
  private final JfrFeed jfr;
  private final Runnable refreshProfile;
  private final HeapMonitor heap;
  private final boolean mayPause;
  private final OldObjects oldObjects;

  private volatile AgentThread worker;
  private long nextRise = FIRST_RISE_BYTES;
  private long workedAt;
  private volatile Census listed;

  Inspector(FeatureContext context, HeapMonitor heap) {
    recording = context.recording;
    jfr = context.jfr;
    refreshProfile = context.refreshProfile;
    this.heap = heap;
    mayPause = context.options.heap;
    oldObjects =
        new OldObjects(
            context,
            heap,
            new Runnable() {
              @Override
              public void run() {
                atExit();
              }
            });
    jfr.subscribe(oldObjects);
  }

  @Override
  public void start() {
    if (mayPause) {
      jfr.startNow();
    }
  }

  @Override
  public synchronized long poll(long now) {
    if (!oldObjects.isOn() || (worker != null && worker.isAlive())) {
      return Pace.relaxed(now);
    }
    Census last;
    synchronized (heap.objects) {
      last = heap.log.last();
    }
    long age = recording.elapsedNanos();
    long sinceCensus = last == null ? age : now - last.at;
    long sinceWork = age - workedAt;
    if (sinceWork < SHORTEST_GAP_NANOS || !recording.notes.heapCanSpare(HEAP_BYTES_TO_INSPECT)) {
      return PERIOD_NANOS;
    }
    long rise = heap.floor.latest - heap.floor.lowest;
    if (mayPause && rise >= nextRise) {
      nextRise = 2 * rise;
      inBackground(true, true, null);
    } else if (mayPause && sinceCensus >= Math.max(age / QUIET_PART, SHORTEST_GAP_NANOS)) {
      inBackground(true, false, null);
    } else if (last != listed
        && !heap.objects.hasSource()
        && heap.isRising()
        && sinceWork >= age / LISTINGS_IN_A_RECORDING) {
      inBackground(false, false, last);
    }
    return PERIOD_NANOS;
  }

  /** The JVM's exit destroys the recorder before this, so it has a way of its own. */
  @Override
  public void beforeStop() {
    if (mayPause && oldObjects.isOn() && !Shutdowns.inProgress()) {
      awaitWorker();
      inBackground(true, true, null);
      awaitWorker();
    }
  }

  @Override
  public void write(Tables out) {
    oldObjects.write(out);
  }

  private void inBackground(boolean collect, boolean holders, Census last) {
    workedAt = recording.elapsedNanos();
    AgentThread next =
        new AgentThread("heap") {
          @Override
          protected void work() {
            Census census = collect ? heap.collectAndCount(Census.COLLECTION) : last;
            listed = census;
            if (holders || !heap.objects.hasSource()) {
              list(census, holders);
            }
          }

          @Override
          protected void failed(Throwable fault) {
            recording.notes.error("inspecting the heap", fault);
          }
        };
    next.launch();
    worker = next;
  }

  private void list(Census census, boolean holders) {
    // The exit takes this lock before it destroys the recorder.
    synchronized (Class.forName(Object.class.getModule(), "java.lang.Shutdown")) {
      if (recording.isStopped()) {
        return;
      }
      oldObjects.expect(census, holders);
    }
    jfr.harvest();
    if (holders) {
      refreshProfile.run();
    }
  }

  /** The last census comes before the search, whose pause would look like an end of the growth. */
  private void atExit() {
    if (recording.isStopped()) {
      return;
    }
    Census census = null;
    if (!heap.objects.hasSource()) {
      census = mayPause || heap.isRising() ? heap.collectAndCount(Census.EXIT) : null;
    } else if (mayPause) {
      heap.beforeStop();
      heap.stop();
    }
    oldObjects.expect(census, mayPause);
  }

  /** A shutdown hook may be waiting for this thread, and the worker for the shutdown. */
  private void awaitWorker() {
    while (worker != null && worker.isAlive() && !Shutdowns.inProgress()) {
      LockSupport.parkNanos(Pace.MILLI);
    }
  }
}
