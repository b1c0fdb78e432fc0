package wrench.agent.features.sampling;

import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.config.Mode;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.core.Stacks;
import wrench.agent.core.ThreadLog;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.core.ThreadState;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.ThreadMeters;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.output.Tables;

/**
 * Samples the threads that the flight recorder does not: those that wait or are in native code,
 * whose stacks have no safepoint bias, and running ones while the recorder is not up or they stay
 * in one call.
 */
public final class WallSampler implements Monitor {
  private static final long PERIOD_NANOS = 10_000_000;
  private static final long START_FLIGHT_AFTER_NANOS = 250_000_000;
  private static final long MOST_WAIT_NANOS = 500_000_000;
  private static final int CROWD = 4;
  private static final int MOST_VIRTUAL_THREADS = 32;

  private final Recording recording;
  private final JfrFeed jfr;
  private final JfrSamples flightSamples;
  private final boolean everyThread;
  private final Stack outside;
  private final List<Look> unsaved = new ArrayList<>();
  private Map<Long, Look> previous = new HashMap<>();
  private long previousAt;
  private long dueAt;
  private long round;
  private double usualCost;

  /** One thread in one round. */
  private static final class Look {
    Thread thread;
    long cpuReading = -1;
    long cpuSpent;
    long wall;
    boolean onCpu;
    boolean sampled;
    long untimedCalls = -1;
    boolean inLongCall;
    Stack stack;
  }

  public WallSampler(FeatureContext context) {
    recording = context.recording;
    jfr = context.jfr;
    everyThread = context.options.mode == Mode.SAMPLE;
    outside = outside(context);
    flightSamples = jfr == null ? null : new JfrSamples(context);
    if (jfr != null) {
      jfr.subscribe(flightSamples);
    }
  }

  /**
   * Where samples outside the included methods go, or null. Without timed calls, only they can tell
   * time that was spent elsewhere from time that the samples missed.
   */
  static Stack outside(FeatureContext context) {
    if (context.options.mode != Mode.SAMPLE) {
      return null;
    }
    Stacks stacks = context.recording.stacks;
    return stacks.of(List.of(stacks.frame("", "[outside]", null, -1, null)), false);
  }

  @Override
  public void start() {
    if (everyThread && jfr != null) {
      jfr.startNow();
    }
    previousAt = System.nanoTime();
  }

  @Override
  public long poll(long now) {
    long workBefore = ThreadMeters.ownWorkNanos();
    if (jfr != null
        && recording.policy.hotMethods() > 0
        && recording.elapsedNanos() > START_FLIGHT_AFTER_NANOS) {
      jfr.startSoon();
    }
    if (jfr != null && dueAt != 0) {
      jfr.noteLateness(now - dueAt);
    }
    List<Look> looks = look(now - previousAt, jfr == null || !jfr.isRunning());
    previousAt = now;
    unsaved.addAll(looks);
    if (recording.lock.tryLock()) {
      try {
        save();
      } finally {
        recording.lock.unlock();
      }
    }
    long cost = ThreadMeters.ownWorkNanos() - workBefore;
    // The first rounds load classes; one dear round must not leave a hole in the samples.
    usualCost += (Math.min(cost, 2 * usualCost + 100_000) - usualCost) / 8;
    long wait = Math.max(PERIOD_NANOS, (long) (50 * usualCost));
    if (isCrowded(looks)) {
      // A safepoint then lasts until each running thread has had a processor.
      wait = Math.max(wait, Math.min(30 * (System.nanoTime() - now), MOST_WAIT_NANOS));
    }
    dueAt = System.nanoTime() + wait;
    return wait;
  }

  @Override
  public void stop() {
    recording.lock.lock();
    try {
      save();
    } finally {
      recording.lock.unlock();
    }
    previous.clear();
  }

  @Override
  public void write(Tables tables) {
    boolean unbiased = jfr != null && jfr.hasRun();
    tables.describe(
        "sampling",
        Map.of(
            "source",
            unbiased ? "jfr" : "safepoints",
            "period_ns",
            unbiased ? flightSamples.meanPeriodNanos() : PERIOD_NANOS,
            "exact_frames",
            unbiased && JvmFlags.has("-XX:+DebugNonSafepoints")));
    if (jfr == null && (everyThread || recording.policy.hotMethods() > 0)) {
      recording.notes.note(
          "no-jfr",
          "This runtime has no flight recorder (module jdk.jfr), so estimated times come from"
              + " samples at safepoints, which can blame a neighbour of the true method.");
    }
  }

  private List<Look> look(long elapsed, boolean runningToo) {
    List<Look> looks = new ArrayList<>();
    List<Look> toWalk = new ArrayList<>();
    List<Thread> virtual = new ArrayList<>();
    Map<Long, Look> current = new HashMap<>();
    for (Thread thread : threads()) {
      if (ThreadMeters.isVirtual(thread)) {
        virtual.add(thread);
        continue;
      }
      long id = Fields.idOf(thread);
      Look before = previous.get(id);
      Look look = start(thread, elapsed);
      look.cpuReading = ThreadMeters.cpuNanos(id);
      boolean metered = before != null && before.cpuReading >= 0 && look.cpuReading >= 0;
      long atMost = look.cpuReading < 0 ? elapsed : Math.min(elapsed, look.cpuReading);
      look.cpuSpent = metered ? look.cpuReading - before.cpuReading : atMost;
      look.untimedCalls = runningToo || everyThread ? -1 : recording.threads.untimedCalls(id);
      look.inLongCall =
          before != null && look.untimedCalls >= 0 && look.untimedCalls == before.untimedCalls;
      if (metered && look.cpuSpent == 0 && before.sampled && !before.onCpu) {
        // It has not run, so it is where it was.
        look.sampled = true;
        look.onCpu = false;
        look.stack = before.stack;
      } else if (runningToo || !look.onCpu || look.inLongCall || isInNative(id)) {
        toWalk.add(look);
      }
      current.put(id, look);
      looks.add(look);
    }
    walk(toWalk, runningToo);
    previous = current;
    int stride = 1 + virtual.size() / MOST_VIRTUAL_THREADS;
    for (int i = (int) (round++ % stride); i < virtual.size(); i += stride) {
      Look look = start(virtual.get(i), elapsed * stride);
      if (runningToo || !look.onCpu) {
        look.stack = recording.stacks.ofIncluded(look.thread.getStackTrace());
        looks.add(look);
      }
    }
    return looks;
  }

  private static boolean isCrowded(List<Look> looks) {
    int running = 0;
    for (Look look : looks) {
      running += look.onCpu ? 1 : 0;
    }
    return running > CROWD * Runtime.getRuntime().availableProcessors();
  }

  private static Look start(Thread thread, long wall) {
    Look look = new Look();
    look.thread = thread;
    look.wall = wall;
    look.onCpu = thread.getState() == Thread.State.RUNNABLE;
    return look;
  }

  private List<Thread> threads() {
    List<Thread> threads = new ArrayList<>();
    if (everyThread) {
      for (Thread thread : PlatformThreads.all()) {
        if (!AgentThread.isOwn(thread)) {
          threads.add(thread);
        }
      }
    } else {
      for (ThreadState state : recording.threads.list()) {
        threads.add(state.thread);
      }
    }
    return threads;
  }

  private static boolean isExiting(StackTraceElement[] frames) {
    for (StackTraceElement frame : frames) {
      if (frame.getClassName().equals("java.lang.Shutdown")) {
        return true;
      }
      if (!frame.getClassName().startsWith("java.")) {
        return false;
      }
    }
    return false;
  }

  private static boolean isInNative(long id) {
    ThreadInfo info = ThreadMeters.HAS_MANAGEMENT ? ThreadMeters.bean().getThreadInfo(id) : null;
    return info != null && info.isInNative();
  }

  /** All in one safepoint. */
  private void walk(List<Look> looks, boolean runningToo) {
    long[] ids = new long[looks.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = Fields.idOf(looks.get(i).thread);
    }
    ThreadInfo[] infos =
        ThreadMeters.HAS_MANAGEMENT && ids.length > 0
            ? ThreadMeters.bean().getThreadInfo(ids, 2 * recording.stacks.depthLimit + 64)
            : null;
    for (int i = 0; i < ids.length; i++) {
      Look look = looks.get(i);
      if (infos != null && infos[i] == null) {
        continue;
      }
      StackTraceElement[] frames =
          infos == null ? look.thread.getStackTrace() : infos[i].getStackTrace();
      boolean inNative = frames.length > 0 && frames[0].isNativeMethod();
      if (infos != null) {
        look.onCpu = infos[i].getThreadState() == Thread.State.RUNNABLE;
      }
      if (isExiting(frames)) {
        recording.threads.markExiting(ids[i], System.nanoTime());
      } else if (runningToo || !look.onCpu || inNative || look.inLongCall) {
        if (look.inLongCall && look.onCpu) {
          long from = previousAt - recording.startedAt;
          jfr.longCalls.add(ids[i], from, from + look.wall);
        }
        look.sampled = true;
        look.stack = recording.stacks.ofIncluded(frames);
        // Native code that used no CPU is waiting, as in a read.
        look.onCpu &= !inNative || look.cpuSpent > look.wall / 10;
      }
    }
  }

  private void save() {
    try {
      for (Look look : unsaved) {
        save(look);
      }
    } finally {
      unsaved.clear();
    }
  }

  private void save(Look look) {
    long id = Fields.idOf(look.thread);
    boolean virtual = ThreadMeters.isVirtual(look.thread);
    if (look.stack == null && (virtual || look.cpuSpent == 0)) {
      return;
    }
    ThreadLog log = recording.logFor(id, ThreadSnapshot.nameOf(look.thread), virtual);
    if (look.cpuReading >= 0) {
      log.cpuNanos = Math.max(log.cpuNanos, 0) + look.cpuSpent;
    }
    Stack stack = look.stack == null && look.sampled && look.onCpu ? outside : look.stack;
    if (stack != null) {
      long cpu = look.onCpu ? Math.min(look.cpuSpent, look.wall) : 0;
      recording.addSample(log, null, stack, look.wall, cpu);
    }
  }
}
