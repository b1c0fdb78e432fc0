package wrench.agent.core;

import static wrench.agent.boot.WrenchProbe0.LIMIT;

import wrench.agent.hotspot.Fields;

/** A live thread's side of the probes. Only that thread changes it. */
public final class ThreadState {
  static final int BYTES = 150;

  /** Virtual threads are too many for each to have plain counters at once. */
  private static final int CALLS_BEFORE_VIRTUAL_ROW = 500;

  public final Thread thread;
  public final long id;
  public final ThreadLog log;

  final Recording recording;

  /**
   * False if there was no memory for it: it then lasts for one probe, to guard against re-entry.
   */
  final boolean admitted;

  /** True while the thread runs the agent's code, whose calls are not the application's. */
  boolean busy = true;

  long[] row = {-1, 0};
  PlainRow plain;
  long countedSlowly;
  CallTimer timer;
  LogEntry touched;

  /** Null until the thread meets a hook. */
  public volatile Serving serving;

  /** When this thread began to shut the JVM down, or 0. Its calls end there. */
  volatile long exitingSince;

  /** The steps that are done for a thread that has ended. Its log then holds all its counts. */
  boolean settled;

  volatile boolean filed;

  private long random;

  ThreadState(Recording recording, Thread thread, long id, boolean admitted) {
    this.recording = recording;
    this.thread = thread;
    this.id = id;
    this.admitted = admitted;
    this.log = admitted ? new ThreadLog(recording, id) : null;
    this.random = id * 0x9E3779B97F4A7C15L + System.nanoTime();
  }

  /** Null if there is no room for it. */
  MethodCounts tally(MethodInfo method) {
    return admitted ? log.tally(method, MemoryBudget.THREADS) : null;
  }

  /** Decides about a call that has been added to the tally, and returns its token. */
  Call timeIfDue(MethodCounts tally) {
    MethodTiming timing = tally.timing;
    if (recording.policy.expectsPlainCounters()) {
      keepPlainRow(tally.method);
    }
    if (timing.callsSeen < TimingPolicy.CALLS_OF_A_BUSY_METHOD) {
      timing.callsSeen++;
    } else if (recording.policy.timed != TimingPolicy.Timed.ALL) {
      recording.methods.counters.assignSlot(tally.method);
      if (recording.policy.timed == TimingPolicy.Timed.NONE) {
        recording.methods.counters.countPlainly(tally.method);
      }
    }
    long weight = recording.policy.measures(timing) ? 0 : weightIfGapEnded(tally);
    if (weight < 0) {
      return null;
    }
    long now = System.nanoTime();
    if (weight > 0) {
      boolean affordable = recording.policy.walks(timing, weight, now);
      long nextGap = weight < tally.gap ? 1 : Math.min(timing.gap, 8 * tally.gap);
      startGap(tally, timing.gap == TimingPolicy.NEVER ? timing.gap : nextGap);
      if (!affordable) {
        return null;
      }
    }
    countedSlowly--;
    Call call = null;
    try {
      call = timer().enter(tally, weight, now);
    } finally {
      countedSlowly += call == null ? 1 : 0;
    }
    return call;
  }

  /** Comes before each change to an entry of the log, so that a {@link Ledger} finds it. */
  void touch(LogEntry entry) {
    if (!entry.touched) {
      entry.touched = true;
      entry.nextTouched = touched;
      touched = entry;
    }
  }

  CallTimer timer() {
    if (timer == null) {
      timer = new CallTimer(this);
    }
    return timer;
  }

  /** Only its growth means anything. */
  long untimedCalls() {
    return countedSlowly
        + CounterRow.sum(row, recording.methods)
        + (plain == null ? 0 : plain.sum(recording.methods));
  }

  long plainCalls(MethodInfo method) {
    return plain == null ? 0 : plain.calls(method);
  }

  /** Null if there is nothing to mark. */
  public long[] markPlainCalls() {
    return plain == null ? null : plain.mark();
  }

  public void forgetPlainCallsSince(long[] mark) {
    plain.returnTo(mark);
  }

  /** Counts a return of the constructor, and the instance if it is this constructor's to count. */
  void made(MethodInfo constructor, Class<?> actual, Class<?> declaring, Call call) {
    MethodCounts tally = admitted ? log.tallies.get(constructor.id) : null;
    ClassInfo type = constructor.delegates ? null : recording.classes.of(actual);
    // Measuring a superclass would wait for another thread that is still initialising it.
    if (type != null
        && constructor.ownClass == null
        && (declaring == null
            || declaring == actual
            || !Fields.UNSAFE.shouldBeInitialized(declaring))) {
      constructor.ownClass = declaring == null ? type : recording.classes.of(declaring);
    }
    if (type != null && constructor.className.equals(type.countedBy)) {
      StackTotal site =
          call == null
              ? null
              : log.amount(log.allocationSites, type, call.site.stack, MemoryBudget.THREADS);
      addInstances(type, 1);
      if (site != null) {
        touch(site);
        site.count += call.weight == 0 ? 1 : 0;
        site.weight += call.weight;
        call.delegatedInstance = call.weight == 0 ? site : null;
      }
    }
    if (tally != null) {
      tally.returned++;
    }
    // Should the caller be a constructor that goes on to throw, it takes this instance back.
    if (call != null && call.depth > 0) {
      Call caller = timer.calls[call.depth - 1];
      if (caller.delegatedInstance == null
          && caller.level == call.level - 1
          && caller.tally.method.className.equals(constructor.className)) {
        caller.delegatedInstance = call.delegatedInstance;
      }
    }
  }

  void unmade(MethodInfo constructor, Class<?> actual, Call call) {
    ClassInfo type = recording.classes.of(actual);
    if (constructor.className.equals(type.countedBy)) {
      addInstances(type, -1);
      if (call != null && call.delegatedInstance != null) {
        touch(call.delegatedInstance);
        call.delegatedInstance.count--;
        call.delegatedInstance = null;
      }
    }
  }

  private void addInstances(ClassInfo type, int count) {
    StackTotal total = null;
    try {
      total = admitted ? log.amount(log.allocations, type, null, MemoryBudget.THREADS) : null;
    } catch (OutOfMemoryError full) {
      // The class's shared count needs no memory.
    }
    if (total == null) {
      type.spilled.add(count);
    } else {
      touch(total);
      total.count += count;
    }
  }

  /** Returns the calls that this one stands for if it is to be timed, else -1. */
  private long weightIfGapEnded(MethodCounts tally) {
    if (tally.gap == 0) {
      startGap(tally, tally.timing.gap);
    }
    int slot = tally.method.slot;
    if (tally.inRow) {
      long limit = row[slot + LIMIT];
      if (row[slot] >= limit) {
        return limit < 0 ? 1 : tally.gap;
      }
      // Another thread's row has taken this one's place.
      row[slot + LIMIT] = limit - 1;
      if (countedSlowly % 1024 == 0) {
        CounterRow.install(this);
      }
      return -1;
    }
    if (tally.countdown == 0) {
      return tally.gap;
    }
    tally.countdown--;
    if (CounterRow.cover(this, tally.method)) {
      tally.inRow = true;
      setCountdown(tally, tally.countdown);
    }
    return -1;
  }

  /** Before the thread meets a plain counter, since a miss there slows all code compiled later. */
  private void keepPlainRow(MethodInfo entered) {
    if (plain == null && (!log.virtual || countedSlowly > CALLS_BEFORE_VIRTUAL_ROW)) {
      PlainRow.give(this);
    } else if (plain != null && entered.plainCounter >= 0 && countedSlowly % 1024 == 0) {
      plain.install(recording);
    }
  }

  /** Gaps are geometric, so each call has the same chance whatever the rhythm of the program. */
  private void startGap(MethodCounts tally, long mean) {
    long calls = mean == 1 ? 0 : TimingPolicy.NEVER;
    if (mean > 1 && mean != TimingPolicy.NEVER) {
      random = random * 6364136223846793005L + 1442695040888963407L;
      double uniform = ((random >>> 11) + 1) * 0x1p-53;
      calls = (long) (Math.log(uniform) / Math.log(1 - 1.0 / mean));
    }
    tally.gap = mean;
    setCountdown(tally, calls);
  }

  private void setCountdown(MethodCounts tally, long calls) {
    if (!tally.inRow) {
      tally.countdown = calls;
      return;
    }
    int slot = tally.method.slot;
    row[slot + LIMIT] = row[slot] + calls;
  }

  boolean isListed() {
    return admitted && log.name != null && !filed;
  }
}
