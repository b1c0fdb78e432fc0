package wrench.agent.features.threads;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import wrench.agent.boot.WrenchProbe0Threads;
import wrench.agent.core.AgentThread;
import wrench.agent.core.EndedThreads;
import wrench.agent.core.Recording;
import wrench.agent.core.SlowPath;
import wrench.agent.core.ThreadState;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.History;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.Carriers;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.ThreadMeters;
import wrench.agent.output.Tables;
import wrench.agent.rewrite.ThreadHooks;

/** Follows every platform thread: its state at each look, and its meters in each interval. */
final class ThreadMonitor implements Monitor {
  private static final int MOST_ROWS_IN_ALL = 20_000;
  private static final int MOST_ROWS_OF_ONE = 600;
  private static final int MOST_ENDED_APART = 500;
  private static final int MOST_GROUPS = 100;

  private final Recording recording;
  private final boolean seesExits;
  private final long intervalNanos;
  private final boolean probesRun;
  private final Pace pace;
  private final ThreadClocks clocks;
  private final int mostThreads;
  private final long rowsInAll;
  private final Queue<ThreadReading> exits = new ConcurrentLinkedQueue<>();
  private final Map<Long, WatchedThread> present = new LinkedHashMap<>();
  private final List<WatchedThread> ended = new ArrayList<>();
  private final Map<String, WatchedThread> groups = new LinkedHashMap<>();
  private boolean timesWaits;
  private boolean stopped;
  private long intervalEnd;
  private long lookedAt;
  private long round;
  private int mostRows = MOST_ROWS_OF_ONE;

  /** How many threads the JVM had started, as far as this monitor has seen. */
  private long accountedFor;

  private boolean countsMissed;

  ThreadMonitor(FeatureContext context, ThreadHooks hooks) {
    recording = context.recording;
    seesExits = hooks.seesExits();
    intervalNanos = context.options.threadsMillis * Pace.MILLI;
    intervalEnd = intervalNanos;
    probesRun = context.options.mode.countsCalls() || context.options.tracesLocks();
    clocks = new ThreadClocks(recording, context.options.mode.takesSamples());
    pace = new Pace(context.options.threadsMillis, 50);
    mostThreads = (int) Math.min(recording.budget.limit / 8 / WatchedThread.BYTES, 100_000);
    rowsInAll = Math.min(MOST_ROWS_IN_ALL, recording.budget.limit / 16 / History.ROW_BYTES);
  }

  @Override
  public synchronized void start() {
    timesWaits = ThreadReading.timeWaits(true);
    for (Thread thread : PlatformThreads.all()) {
      WatchedThread watched = admit(thread, 0);
      if (watched != null) {
        watched.startFrom(new ThreadReading(thread), thread.getState(), !timesWaits);
      }
    }
    accountedFor = ThreadReading.threadsEverStarted();
    countsMissed = !seesExits;
    WrenchProbe0Threads.onExit =
        new Runnable() {
          @Override
          public void run() {
            ThreadState suspended = probesRun ? SlowPath.suspend() : null;
            try {
              exits.add(new ThreadReading(Thread.currentThread()));
            } finally {
              SlowPath.resume(suspended);
            }
          }
        };
  }

  @Override
  public long poll(long now) {
    clocks.save(false);
    synchronized (this) {
      // Not part of the look's cost: a longer pause would only let more of them pile up.
      takeExits();
      pace.begin();
      boolean due = recording.elapsedNanos() >= intervalEnd && !recording.isStopped();
      // Without the hook, any reading may be a thread's last.
      look(due || !seesExits);
      if (due) {
        intervalEnd = lookedAt - lookedAt % intervalNanos + intervalNanos;
        closeInterval();
      }
      return Math.min(pace.end(), intervalEnd - lookedAt);
    }
  }

  @Override
  public void collect() {
    synchronized (this) {
      if (!stopped) {
        look(true);
        advanceClocks();
      }
    }
    clocks.save(true);
  }

  @Override
  public void endOfInterval() {
    collect();
  }

  @Override
  public void stop() {
    lastLook();
    clocks.save(true);
  }

  private void advanceClocks() {
    for (WatchedThread thread : present.values()) {
      if (thread.endedAt < 0) {
        clocks.advance(thread, lookedAt);
      }
    }
  }

  private synchronized void lastLook() {
    try {
      look(true);
      advanceClocks();
      closeInterval();
      noteMissed();
    } finally {
      stopped = true;
      WrenchProbe0Threads.onExit = null;
      if (timesWaits) {
        ThreadReading.timeWaits(false);
      }
    }
  }

  @Override
  public synchronized void write(Tables tables) {
    List<WatchedThread> all = new ArrayList<>(ended);
    for (WatchedThread thread : present.values()) {
      if (thread.endedAt < 0) {
        all.add(thread);
      }
    }
    all.addAll(groups.values());
    ThreadTables.write(tables, all, stopped ? -1 : lookedAt);
  }

  private void look(boolean readMeters) {
    List<Thread> threads = PlatformThreads.all();
    long at = recording.elapsedNanos();
    round++;
    takeExits();
    for (Thread thread : threads) {
      WatchedThread watched = present.get(Fields.idOf(thread));
      if (watched == null && (watched = discover(thread, at)) == null) {
        continue;
      }
      watched.round = round;
      if (watched.endedAt < 0) {
        watched.look(thread, at, mostRows);
        if (readMeters) {
          watched.read(new ThreadReading(thread));
        }
      }
    }
    for (Iterator<WatchedThread> each = present.values().iterator(); each.hasNext(); ) {
      WatchedThread watched = each.next();
      if (watched.round != round) {
        each.remove();
        if (watched.endedAt < 0) {
          retire(watched, null, (lookedAt + at) / 2);
        }
      }
    }
    lookedAt = at;
    shareRows();
  }

  /** A thread stays present for a round after its last reading, as it may still be listed. */
  private void takeExits() {
    // Threads may end faster than this one can take them.
    for (int left = exits.size(); left > 0; left--) {
      ThreadReading last = exits.remove();
      long at = Math.min(Math.max(last.takenAt - recording.startedAt, 0), recording.elapsedNanos());
      WatchedThread watched = present.get(last.id);
      if (watched == null) {
        long lived =
            Math.max(last.meters[ThreadReading.CPU], 0)
                + Math.max(last.meters[ThreadReading.BLOCKED], 0)
                + Math.max(last.meters[ThreadReading.WAITED], 0);
        watched = add(last.id, last.name, last.own, Math.max(at - lived, 0));
        accountedFor++;
      }
      watched.round = round;
      if (watched.endedAt < 0) {
        retire(watched, last, at);
      }
    }
  }

  private WatchedThread discover(Thread thread, long at) {
    long cpu = ThreadMeters.cpuNanos(Fields.idOf(thread));
    long sinceLook = at - lookedAt;
    boolean joined = cpu > 2 * sinceLook + 100 * Pace.MILLI || isLauncher(thread);
    long age = joined ? 0 : Math.min(Math.max(cpu, sinceLook / 2), sinceLook);
    WatchedThread watched = admit(thread, at - age);
    if (watched != null) {
      accountedFor++;
      if (joined && cpu > 0) {
        watched.dropEarlierCpu(cpu);
      }
    }
    return watched;
  }

  private static boolean isLauncher(Thread thread) {
    return thread.getName().equals(PlatformThreads.LAUNCHER);
  }

  /** Null if there is no room for it. */
  private WatchedThread admit(Thread thread, long startedAt) {
    if (present.size() >= mostThreads) {
      countsMissed = false;
      recording.notes.note(
          "threads-unwatched",
          "More threads were alive than the agent's memory can follow, so some are listed only"
              + " once they have ended. Raise `memory`.");
      return null;
    }
    // The launcher's last thread does little but wait for the profile to be written.
    boolean own = AgentThread.isOwn(thread) || isLauncher(thread);
    WatchedThread watched = add(Fields.idOf(thread), thread.getName(), own, startedAt);
    watched.carrier = Carriers.isCarrier(thread);
    return watched;
  }

  private WatchedThread add(long id, String name, boolean own, long startedAt) {
    WatchedThread watched = new WatchedThread(id, name, own, startedAt, recording.budget);
    present.put(id, watched);
    recording.budget.charge(WatchedThread.BYTES);
    return watched;
  }

  private void retire(WatchedThread thread, ThreadReading last, long at) {
    thread.end(last, at, mostRows);
    clocks.advance(thread, thread.endedAt);
    if (ended.size() < Math.min(MOST_ENDED_APART, mostThreads / 4)) {
      ended.add(thread);
      return;
    }
    String name = EndedThreads.pattern(thread.name);
    if (groups.size() >= MOST_GROUPS && !groups.containsKey(name) && !thread.own) {
      name = EndedThreads.OTHERS;
    }
    WatchedThread group = groups.get(name);
    if (group == null) {
      group = new WatchedThread(0, name, thread.own, thread.startedAt, recording.budget);
      group.members = 0;
      groups.put(name, group);
    } else {
      recording.budget.charge(-WatchedThread.BYTES);
    }
    group.absorb(thread, mostRows);
  }

  private void closeInterval() {
    for (WatchedThread thread : present.values()) {
      if (thread.endedAt < 0) {
        thread.closeInterval(lookedAt, mostRows);
      }
    }
  }

  /** The more threads there are, the fewer rows each history may have. */
  private void shareRows() {
    long share = rowsInAll / (2L * (present.size() + ended.size() + groups.size()) + 1);
    if (share < mostRows && mostRows > 2) {
      mostRows = (int) Math.max(share * 3 / 4, 2);
      for (Iterable<WatchedThread> some : List.of(present.values(), ended, groups.values())) {
        for (WatchedThread thread : some) {
          thread.intervals.thinTo(mostRows);
          thread.states.thinTo(mostRows);
        }
      }
    } else if (share > 2L * mostRows) {
      mostRows = (int) Math.min(share * 3 / 4, MOST_ROWS_OF_ONE);
    }
  }

  private void noteMissed() {
    if (!countsMissed) {
      return;
    }
    long started = ThreadReading.threadsEverStarted();
    look(false);
    if (started > accountedFor) {
      recording.notes.note(
          "threads-missed",
          "Up to "
              + (started - accountedFor)
              + " short-lived threads ended before wrench could see them, and are not listed.");
    }
  }
}
