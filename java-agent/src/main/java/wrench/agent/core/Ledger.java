package wrench.agent.core;

import static wrench.agent.boot.WrenchProbe0.MADE;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Tells what one thread's counts and timed calls have gained since it was last asked. The probes
 * thus know nothing of requests. The thread asks while it is guarded; another may once it is still.
 */
public final class Ledger {
  /** Takes gains in the order of their columns in the profile. It must not keep the array. */
  public interface Gains {
    void calls(MethodInfo method, long[] figures);

    void site(Stack stack, long[] figures);

    /** {@code stack} is null for the exact count of the class. */
    void instances(ClassInfo type, Stack stack, long[] figures);

    /** {@code line} has no callers. */
    void arrays(ClassInfo type, Stack line, long[] figures);

    void arraySite(ClassInfo type, Stack stack, long[] figures);

    void threadStarts(ClassInfo type, Stack stack, long[] figures);
  }

  public static final ChangeTable TALLIES =
      new ChangeTable(
          "tallies", 2, "thread", "method", "calls", "thrown", "measured", "wall_ns", "cpu_ns");
  public static final ChangeTable SITES =
      new ChangeTable(
          "sites",
          3,
          "thread",
          "method",
          "stack",
          "measured",
          "wall_ns",
          "cpu_ns",
          "own_wall_ns",
          "own_cpu_ns",
          "shared_wall_ns",
          "shared_cpu_ns",
          "walks",
          "weight",
          "probe_wall_ns",
          "probe_cpu_ns");

  private static final int CALL_FIGURES = TALLIES.figures();
  private static final int SITE_FIGURES = SITES.figures();
  private static final int INSTANCE_FIGURES = 2;
  private static final long[] NONE = {};

  private final ThreadState state;
  private final long[] figures = new long[SITE_FIGURES];

  // The methods that count in the thread's row: their slots, and their calls and instances as
  // taken.
  private MethodInfo[] inRow = {};
  private int[] slots = {};
  private long[] takenFromRow = NONE;
  private int methodsInRow;

  /** Those that the fast path adds to, which touches nothing. */
  private final List<ArrayCount> quickArrays = new ArrayList<>();

  private long[] takenPlain = NONE;
  private long[] heldPlain = NONE;

  public Ledger(ThreadState state) {
    this.state = state;
  }

  /** Whether the thread had room for a log. */
  public static boolean covers(ThreadState state) {
    return state.admitted;
  }

  /** Ends the stretch of the open timed calls here. The time until {@link #resume} is wrench's. */
  public void pause() {
    if (state.timer != null) {
      state.timer.suspend();
    }
  }

  public void resume() {
    if (state.timer != null) {
      state.timer.resume(state.timer.suspendedAt);
    }
  }

  /** The current stack, below its origin. */
  public Stack walk() {
    pause();
    try {
      return state.timer().walk(null);
    } finally {
      resume();
    }
  }

  /** What walks have made the JVM allocate on this thread. */
  public long ownBytes() {
    return state.timer == null ? 0 : state.timer.allocatedBytes;
  }

  /** With {@link #restorePlainCounts}, keeps the agent's calls of included code out of them. */
  public int holdPlainCounts() {
    int used = state.plain == null ? 0 : state.recording.methods.counters.plainCountersInUse();
    if (used > 0) {
      heldPlain = covering(heldPlain, used);
      System.arraycopy(state.plain.counts(), 0, heldPlain, 0, used);
    }
    return used;
  }

  public void restorePlainCounts(int held) {
    if (held > 0) {
      System.arraycopy(heldPlain, 0, state.plain.counts(), 0, held);
    }
  }

  /**
   * Hands over the gains, or drops them if {@code to} is null. With {@code cutShort}, calls that
   * are open will never be seen to end, and so do not count as measured.
   */
  public void take(Gains to, boolean cutShort) {
    for (LogEntry entry = state.touched; entry != null; entry = state.touched) {
      if (entry instanceof MethodCounts) {
        takeCalls((MethodCounts) entry, to, cutShort);
      } else if (entry instanceof Site) {
        takeSite((Site) entry, to);
      } else if (entry instanceof ArrayCount) {
        watchArrays((ArrayCount) entry);
        takeArrays((ArrayCount) entry, to);
      } else {
        takeInstances((StackTotal) entry, to);
      }
      state.touched = entry.nextTouched;
      entry.touched = false;
    }
    takeRow(to);
    takePlain(to);
    for (int i = 0; i < quickArrays.size(); i++) {
      takeArrays(quickArrays.get(i), to);
    }
    for (int i = 0; state.timer != null && i < state.timer.depth; i++) {
      Call open = state.timer.calls[i];
      if (open.site != null) {
        state.touch(open.tally);
        state.touch(open.site);
      }
    }
  }

  private void takeCalls(MethodCounts tally, Gains to, boolean cutShort) {
    if (tally.inRow && !tally.inLedger) {
      watchRow(tally.method);
      tally.inLedger = true;
    }
    figures[0] = tally.calls;
    figures[1] = tally.thrown;
    figures[2] = tally.measured - (cutShort ? tally.openCalls : 0);
    figures[3] = tally.wallNanos;
    figures[4] = tally.cpuNanos;
    if (gained(tally, CALL_FIGURES) && to != null) {
      to.calls(tally.method, figures);
    }
  }

  private void takeSite(Site site, Gains to) {
    figures[0] = site.measured;
    figures[1] = site.wallNanos;
    figures[2] = site.cpuNanos;
    figures[3] = site.ownWallNanos;
    figures[4] = site.ownCpuNanos;
    figures[5] = site.sharedWallNanos;
    figures[6] = site.sharedCpuNanos;
    figures[7] = site.walks;
    figures[8] = site.weight;
    figures[9] = site.probeWallNanos;
    figures[10] = site.probeCpuNanos;
    if (gained(site, SITE_FIGURES) && to != null) {
      to.site(site.stack, figures);
    }
  }

  private void takeInstances(StackTotal total, Gains to) {
    figures[0] = total.count;
    figures[1] = total.weight;
    if (!gained(total, INSTANCE_FIGURES) || to == null) {
      return;
    }
    if (total.counts == StackTotal.Counts.ARRAYS) {
      to.arraySite(total.type, total.stack, figures);
    } else if (total.counts == StackTotal.Counts.THREAD_STARTS) {
      to.threadStarts(total.type, total.stack, figures);
    } else {
      to.instances(total.type, total.stack, figures);
    }
  }

  private void watchArrays(ArrayCount made) {
    if (made.isQuick && !made.inLedger) {
      quickArrays.add(made);
      made.inLedger = true;
    }
  }

  private void takeArrays(ArrayCount made, Gains to) {
    figures[0] = made.cell.count;
    figures[1] = made.cell.bytes;
    if (gained(made, INSTANCE_FIGURES) && to != null) {
      to.arrays(made.type, made.line, figures);
    }
  }

  /** Turns the entry's totals in {@link #figures} into their gains. */
  private boolean gained(LogEntry entry, int count) {
    if (entry.taken == null) {
      entry.taken = new long[count];
      state.log.charge(16 + 8L * count);
    }
    long any = 0;
    for (int i = 0; i < count; i++) {
      figures[i] -= entry.taken[i];
      entry.taken[i] += figures[i];
      any |= figures[i];
    }
    return any != 0;
  }

  private void watchRow(MethodInfo method) {
    if (methodsInRow == slots.length) {
      int length = 2 * methodsInRow + 8;
      takenFromRow = covering(takenFromRow, 2 * length);
      inRow = Arrays.copyOf(inRow, length);
      slots = Arrays.copyOf(slots, length);
      state.log.charge(8L * (length - methodsInRow));
    }
    inRow[methodsInRow] = method;
    slots[methodsInRow++] = method.constructor ? -method.slot : method.slot;
  }

  private void takeRow(Gains to) {
    long[] row = state.row;
    for (int i = 0; i < methodsInRow; i++) {
      int slot = Math.abs(slots[i]);
      long calls = row[slot] - takenFromRow[2 * i];
      long made = slots[i] < 0 ? row[slot + MADE] - takenFromRow[2 * i + 1] : 0;
      takenFromRow[2 * i] += calls;
      takenFromRow[2 * i + 1] += made;
      if (calls != 0 && to != null) {
        to.calls(inRow[i], only(calls));
      }
      if (made != 0 && to != null) {
        to.instances(inRow[i].ownClass, null, only(made));
      }
    }
  }

  private void takePlain(Gains to) {
    CounterSlots counters = state.recording.methods.counters;
    int used = state.plain == null ? 0 : counters.plainCountersInUse();
    takenPlain = covering(takenPlain, used);
    for (int counter = 0; counter < used; counter++) {
      long calls = state.plain.at(counter) - takenPlain[counter];
      if (calls != 0) {
        takenPlain[counter] += calls;
        if (to != null && counters.countedPlainlyAt(counter) != null) {
          to.calls(counters.countedPlainlyAt(counter), only(calls));
        }
      }
    }
  }

  private long[] only(long first) {
    Arrays.fill(figures, 1, CALL_FIGURES, 0);
    figures[0] = first;
    return figures;
  }

  private long[] covering(long[] array, int length) {
    if (array.length >= length) {
      return array;
    }
    state.log.charge(8L * (length - array.length));
    return Arrays.copyOf(array, length);
  }
}
