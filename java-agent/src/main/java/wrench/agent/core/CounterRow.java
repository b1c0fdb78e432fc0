package wrench.agent.core;

import static wrench.agent.boot.WrenchProbe0.LIMIT;
import static wrench.agent.boot.WrenchProbe0.MADE;
import static wrench.agent.boot.WrenchProbe0.NO_ROW;
import static wrench.agent.boot.WrenchProbe0.RETURNED;
import static wrench.agent.boot.WrenchProbe0.ROWS;
import static wrench.agent.boot.WrenchProbe0.ROW_MASK;

import java.util.Arrays;
import wrench.agent.hotspot.Fields;

/**
 * The counters that the inlined probes add to for one thread. A thread gets them only once it has
 * made enough calls to be worth the memory. Only that thread writes counts; others may end a gap.
 */
final class CounterRow {
  /** Keeps the next object in the heap off the last counter's cache line. */
  private static final int PADDING = 8;

  private CounterRow() {}

  static void uninstallAll() {
    Arrays.fill(ROWS, NO_ROW);
  }

  /** Makes the thread's row cover the method's slot, if the thread deserves that by now. */
  static boolean cover(ThreadState thread, MethodInfo method) {
    int slot = method.slot;
    if (slot == 0 || (method.constructor && !method.delegates && method.ownClass == null)) {
      return false;
    }
    long[] row = thread.row;
    if (slot + RETURNED + PADDING < row.length) {
      return true;
    }
    int needed = thread.recording.methods.counters.slotsInUse();
    int length = needed + needed / 4 + RETURNED + 2 * PADDING;
    if (thread.countedSlowly < 32 + length / 16
        || !thread.log.reserve(8L * (length - row.length), MemoryBudget.THREADS)) {
      return false;
    }
    long[] grown = Arrays.copyOf(row, length);
    thread.row = grown;
    install(thread);
    return true;
  }

  /** Threads whose ids collide take turns; each still counts exactly, the absent one slowly. */
  static void install(ThreadState thread) {
    ROWS[(int) thread.id & ROW_MASK] = thread.row;
    Fields.UNSAFE.fullFence();
    if (thread.recording.stopped) {
      uninstall(thread);
    }
  }

  static void uninstall(ThreadState thread) {
    if (ROWS[(int) thread.id & ROW_MASK] == thread.row) {
      ROWS[(int) thread.id & ROW_MASK] = NO_ROW;
    }
  }

  static long calls(long[] row, MethodCounts tally) {
    return tally.calls + at(row, tally, 0);
  }

  static long made(long[] row, MethodCounts tally) {
    return tally.method.constructor ? at(row, tally, MADE) : 0;
  }

  /** A constructor's calls that neither returned nor were seen to throw. */
  static long unfinished(long[] row, MethodCounts tally) {
    long calls = calls(row, tally);
    return calls - tally.thrown - tally.returned - made(row, tally) - at(row, tally, RETURNED);
  }

  /** For a thread that has ended. {@code instances} is null if the row counted none. */
  static void moveOut(long[] row, MethodCounts tally, StackTotal instances) {
    if (instances != null) {
      instances.count += made(row, tally);
    }
    if (tally.method.mayAbort) {
      tally.thrown += Math.max(unfinished(row, tally), 0);
      tally.aborted = 0;
    }
    tally.calls = calls(row, tally);
    tally.inRow = false;
  }

  /** Makes the thread's next call of the method a timed one. False if that changes nothing. */
  static boolean endGap(long[] row, MethodCounts tally) {
    int limit = tally.method.slot + LIMIT;
    boolean running = tally.inRow && limit < row.length && row[limit] >= 0;
    if (running) {
      row[limit] = -1;
    }
    return running;
  }

  /** The probes that ran inline. */
  static long sum(long[] row, Methods methods) {
    long sum = 0;
    int end = Math.min(row.length, methods.counters.slotsInUse());
    for (int slot = CounterSlots.FIRST_SLOT; slot < end; slot += 2) {
      sum += row[slot];
    }
    return sum;
  }

  private static long at(long[] row, MethodCounts tally, int offset) {
    int index = tally.method.slot + offset;
    return tally.inRow && index < row.length ? row[index] : 0;
  }
}
