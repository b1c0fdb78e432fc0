package wrench.agent.core;

import static wrench.agent.boot.WrenchProbe0.FIRST_PLAIN_COUNTS;
import static wrench.agent.boot.WrenchProbe0.FIRST_PLAIN_THREAD;
import static wrench.agent.boot.WrenchProbe0.PLAIN_ROWS;
import static wrench.agent.boot.WrenchProbe0.ROW_MASK;
import static wrench.agent.boot.WrenchProbe0Row.LENGTH;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import wrench.agent.boot.WrenchProbe0Row;
import wrench.agent.hotspot.Fields;

/**
 * A recording's view of one thread's plain counters. Compiled code never asks whether a recording
 * runs, so the counters outlive it, and the next one counts from where it found them.
 */
final class PlainRow {
  private static final long BYTES = 8L * LENGTH;
  private static final int PART_OF_BUDGET = 8;

  /** Compiled code may have this thread built in, so the first counters are its own for life. */
  private static final AtomicReference<WeakReference<Thread>> FIRST =
      new AtomicReference<>(new WeakReference<>(null));

  private final WrenchProbe0Row row;

  /** Null if they were all 0. */
  private final long[] atStart;

  private PlainRow(ThreadState state, WrenchProbe0Row row, boolean used) {
    this.row = row;
    atStart = used ? row.counts.clone() : null;
    state.log.charge(bytes());
    state.recording.plainRows.add(1);
  }

  /** Gives the current thread its counters, if there is room. */
  static void give(ThreadState state) {
    Recording recording = state.recording;
    boolean first = !state.log.virtual && claimFirst(state.thread);
    if (first
        || (recording.plainRows.get() * BYTES < recording.budget.limit / PART_OF_BUDGET
            && recording.budget.allows(BYTES, MemoryBudget.THREADS))) {
      long[] counts = first ? FIRST_PLAIN_COUNTS : new long[LENGTH];
      recording.ownAllocatedBytes.add(BYTES);
      state.plain = new PlainRow(state, new WrenchProbe0Row(state.thread, state.id, counts), first);
      state.plain.install(recording);
    }
  }

  /** Takes over the counters that threads still have. The recording is not yet active. */
  static void carryInto(Recording recording) {
    Thread first = FIRST.get().get();
    if (first != null) {
      carry(recording, new WrenchProbe0Row(first, Fields.idOf(first), FIRST_PLAIN_COUNTS));
    }
    for (WrenchProbe0Row row : recording.methods.counters.plainRows) {
      if (row.counts != FIRST_PLAIN_COUNTS) {
        carry(recording, row);
      }
    }
    recording.methods.counters.plainRows = List.of();
  }

  /** Keeps the counters of a recording that has stopped for the next. */
  static void handOn(Recording recording) {
    List<WrenchProbe0Row> rows = new ArrayList<>(recording.methods.counters.plainRows);
    for (ThreadState state : recording.threads.list()) {
      if (state.plain != null) {
        rows.add(state.plain.row);
      }
    }
    recording.methods.counters.plainRows = rows;
  }

  /** Lets go of every thread, once the classes are restored. */
  static void uninstallAll() {
    FIRST_PLAIN_THREAD[0] = null;
    Arrays.fill(PLAIN_ROWS, WrenchProbe0Row.NONE);
  }

  /** Threads whose ids collide take turns, as with their other counters. */
  void install(Recording recording) {
    PLAIN_ROWS[(int) row.owner & ROW_MASK] = row;
    if (row.counts == FIRST_PLAIN_COUNTS) {
      FIRST_PLAIN_THREAD[0] = row.thread;
    }
    Fields.UNSAFE.fullFence();
    if (recording.stopped) {
      uninstall();
    }
  }

  /** For a thread that has ended. Another may now have the first counters. */
  void release(ThreadState state) {
    uninstall();
    state.log.charge(-bytes());
    state.recording.plainRows.add(-1);
    WeakReference<Thread> first = FIRST.get();
    if (first.get() == row.thread) {
      first.clear();
    }
  }

  long calls(MethodInfo method) {
    return method.plainCounter < 0 ? 0 : at(method.plainCounter);
  }

  Map<MethodInfo, Long> calls(Methods methods) {
    Map<MethodInfo, Long> calls = new IdentityHashMap<>();
    for (int counter = methods.counters.plainCountersInUse() - 1; counter >= 0; counter--) {
      long count = at(counter);
      if (count > 0 && methods.counters.countedPlainlyAt(counter) != null) {
        calls.put(methods.counters.countedPlainlyAt(counter), count);
      }
    }
    return calls;
  }

  /** Only its growth means anything. */
  long sum(Methods methods) {
    long[] counts = row.counts;
    long sum = 0;
    for (int counter = methods.counters.plainCountersInUse() - 1; counter >= 0; counter--) {
      sum += counts[counter];
    }
    return sum;
  }

  long[] mark() {
    return row.counts.clone();
  }

  /** Only the owner may. */
  void returnTo(long[] mark) {
    System.arraycopy(mark, 0, row.counts, 0, LENGTH);
  }

  long[] counts() {
    return row.counts;
  }

  long at(int counter) {
    return row.counts[counter] - (atStart == null ? 0 : atStart[counter]);
  }

  private long bytes() {
    return atStart == null || row.counts == FIRST_PLAIN_COUNTS ? BYTES : 2 * BYTES;
  }

  private void uninstall() {
    if (FIRST_PLAIN_THREAD[0] == row.thread) {
      FIRST_PLAIN_THREAD[0] = null;
    }
    if (PLAIN_ROWS[(int) row.owner & ROW_MASK] == row) {
      PLAIN_ROWS[(int) row.owner & ROW_MASK] = WrenchProbe0Row.NONE;
    }
  }

  private static void carry(Recording recording, WrenchProbe0Row row) {
    ThreadState state = recording.threads.enrol(row.thread);
    state.plain = new PlainRow(state, row, true);
    state.plain.install(recording);
  }

  /** A holder that has ended keeps them until its counts are taken, or it is forgotten. */
  static boolean claimFirst(Thread thread) {
    WeakReference<Thread> holder = FIRST.get();
    Thread last = holder.get();
    return last == thread
        || (last == null && FIRST.compareAndSet(holder, new WeakReference<>(thread)));
  }
}
