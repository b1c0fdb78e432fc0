package wrench.agent.features.threads;

import static wrench.agent.features.threads.ThreadReading.BLOCKED;
import static wrench.agent.features.threads.ThreadReading.BLOCKED_COUNT;
import static wrench.agent.features.threads.ThreadReading.CPU;
import static wrench.agent.features.threads.ThreadReading.METERS;
import static wrench.agent.features.threads.ThreadReading.WAITED;
import static wrench.agent.features.threads.ThreadReading.WAITED_COUNT;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.core.MemoryBudget;
import wrench.agent.features.History;
import wrench.agent.hotspot.ClassNames;
import wrench.agent.hotspot.ThreadMeters;

/** One thread's figures since the window opened, or those of many that have ended. */
final class WatchedThread {
  static final int BYTES = 520;

  private static final int RUNNING_STATE = History.FIGURES;
  private static final int BLOCKED_STATE = RUNNING_STATE + 1;
  private static final int WAITING_STATE = BLOCKED_STATE + 1;

  final long id;
  final boolean own;
  final long[] totals = new long[METERS];
  final History intervals;
  final History states;
  String name;
  int members = 1;
  Thread.State state = Thread.State.TERMINATED;
  long startedAt;
  long endedAt = -1;
  boolean partial;
  boolean carrier;

  // What its clocks have told the recording so far.
  long reportedWall;
  long reportedCpu;

  /** The last round of looks that found it alive. */
  long round;

  private final long[] lastRead = new long[METERS];
  private final long[] open = new long[METERS];
  private long openSince;
  private long lookedAt;
  private long cpuAtLook;

  /** The meter of a wait that began before the JVM timed waits, and so shows no time; or -1. */
  private int untimedWait = -1;

  WatchedThread(long id, String name, boolean own, long startedAt, MemoryBudget budget) {
    this.id = id;
    this.name = name;
    this.own = own;
    this.startedAt = startedAt;
    openSince = startedAt;
    lookedAt = startedAt;
    Arrays.fill(totals, -1);
    intervals = new Intervals(budget);
    states = new States(budget);
  }

  /** Leaves out what the thread did before the window. */
  void startFrom(ThreadReading baseline, Thread.State now, boolean waitsWereTimed) {
    for (int i = 0; i < METERS; i++) {
      lastRead[i] = Math.max(baseline.meters[i], 0);
      totals[i] = Math.min(baseline.meters[i], 0);
    }
    cpuAtLook = lastRead[CPU];
    state = now;
    if (!waitsWereTimed && now != Thread.State.RUNNABLE && totals[WAITED] == 0) {
      untimedWait = now == Thread.State.BLOCKED ? BLOCKED : WAITED;
    }
  }

  /** A native thread that joins the JVM, as main's does to shut it down, brings its CPU time. */
  void dropEarlierCpu(long cpu) {
    lastRead[CPU] = cpu;
    cpuAtLook = cpu;
  }

  void look(Thread thread, long at, int mostRows) {
    Thread.State before = state;
    state = thread.getState();
    if (untimedWait >= 0) {
      timeOldWait(new ThreadReading(thread), at, state == before);
    }
    int doing = WAITING_STATE;
    Object blocker = LockSupport.getBlocker(thread);
    if (state == Thread.State.BLOCKED
        || (blocker != null && ClassNames.isJdkLock(blocker.getClass().getName()))) {
      doing = BLOCKED_STATE;
    } else if (state == Thread.State.RUNNABLE) {
      // The JVM calls a thread runnable while it waits in native code, as in a read.
      long cpu = ThreadMeters.cpuNanos(id);
      doing = cpu == cpuAtLook ? WAITING_STATE : RUNNING_STATE;
      cpuAtLook = cpu < 0 ? 0 : cpu;
    }
    if (at > lookedAt) {
      long[] row = {lookedAt, at, 0, 0, 0};
      row[doing] = at - lookedAt;
      states.add(row, mostRows);
      lookedAt = at;
    }
  }

  void read(ThreadReading reading) {
    name = reading.name;
    for (int i = 0; i < METERS; i++) {
      if (reading.meters[i] >= 0) {
        count(i, Math.max(reading.meters[i] - lastRead[i], 0));
        lastRead[i] = reading.meters[i];
      }
    }
  }

  void closeInterval(long at, int mostRows) {
    intervals.add(openInterval(at), mostRows);
    Arrays.fill(open, 0);
    openSince = Math.max(at, openSince);
  }

  long[] openInterval(long at) {
    long[] row = new long[History.FIGURES + METERS];
    row[History.FROM] = openSince;
    row[History.TO] = Math.max(at, openSince);
    System.arraycopy(open, 0, row, History.FIGURES, METERS);
    return row;
  }

  /** {@code last} is null if the end was missed. */
  void end(ThreadReading last, long at, int mostRows) {
    partial = last == null;
    if (last != null) {
      if (untimedWait >= 0) {
        timeOldWait(last, at, false);
      }
      read(last);
    }
    endedAt = Math.max(at, lookedAt);
    long length = endedAt - lookedAt;
    long[] row = {lookedAt, endedAt, 0, 0, 0};
    if (states.rows.isEmpty()) {
      // No look found it alive, so its meters divide its life.
      row[BLOCKED_STATE] = Math.min(Math.max(totals[BLOCKED], 0), length);
      row[WAITING_STATE] = Math.min(Math.max(totals[WAITED], 0), length - row[BLOCKED_STATE]);
      row[RUNNING_STATE] = length - row[BLOCKED_STATE] - row[WAITING_STATE];
      states.add(row, mostRows);
    }
    state = Thread.State.TERMINATED;
    closeInterval(endedAt, mostRows);
  }

  /** Adds an ended thread to this group. Its figures count at the time that it ended. */
  void absorb(WatchedThread ended, int mostRows) {
    members++;
    partial |= ended.partial;
    startedAt = Math.min(startedAt, ended.startedAt);
    long from = endedAt < 0 ? ended.startedAt : Math.max(ended.startedAt, endedAt);
    endedAt = Math.max(endedAt, ended.endedAt);
    for (int i = 0; i < METERS; i++) {
      if (ended.totals[i] >= 0) {
        count(i, ended.totals[i]);
      }
    }
    openSince = from;
    closeInterval(endedAt, mostRows);
    long[] row = {from, endedAt, 0, 0, 0};
    for (long[] stretch : ended.states.rows) {
      states.join(row, stretch);
    }
    states.add(row, mostRows);
    ended.intervals.discard();
    ended.states.discard();
  }

  private void timeOldWait(ThreadReading reading, long at, boolean sameState) {
    boolean goesOn =
        sameState
            && reading.meters[BLOCKED_COUNT] == lastRead[BLOCKED_COUNT]
            && reading.meters[WAITED_COUNT] == lastRead[WAITED_COUNT];
    count(untimedWait, Math.max(at - lookedAt, 0) / (goesOn ? 1 : 2));
    untimedWait = goesOn ? untimedWait : -1;
  }

  private void count(int meter, long amount) {
    totals[meter] = Math.max(totals[meter], 0) + amount;
    open[meter] += amount;
  }

  private static final class Intervals extends History {
    Intervals(MemoryBudget budget) {
      super(budget);
    }

    @Override
    public boolean alike(long[] earlier, long[] later) {
      return earlier[TO] == later[FROM] && isAsleep(earlier) && isAsleep(later);
    }

    private static boolean isAsleep(long[] row) {
      return row[FIGURES + CPU] == 0 && row[FIGURES + WAITED_COUNT] == 0;
    }
  }

  private static final class States extends History {
    States(MemoryBudget budget) {
      super(budget);
    }

    @Override
    public boolean alike(long[] earlier, long[] later) {
      for (int i = RUNNING_STATE; i <= WAITING_STATE; i++) {
        if (earlier[i] == earlier[TO] - earlier[FROM] && later[i] == later[TO] - earlier[TO]) {
          return true;
        }
      }
      return false;
    }
  }
}
