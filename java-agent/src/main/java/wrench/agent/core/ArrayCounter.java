package wrench.agent.core;

import java.util.Arrays;
import wrench.agent.boot.WrenchProbe0;
import wrench.agent.boot.WrenchProbe0Arrays;
import wrench.agent.boot.WrenchProbe0Cell;
import wrench.agent.hotspot.Fields;

/**
 * The slow path of the array probes. It walks no stack: an array that a measured call makes has
 * that call's stack, and the reader shares out the others.
 */
final class ArrayCounter extends WrenchProbe0Arrays {
  /** After so many from one line, a thread's arrays are only counted, unless the mode is exact. */
  private static final int VISITS_WITH_STACKS = 1000;

  /** Cells that share a place take turns, but not at every array. */
  private static final int VISITS_BETWEEN_CLAIMS = 64;

  private final Recording recording;
  private final ArrayLayout layout;

  private ArrayCounter(Recording recording) {
    this.recording = recording;
    layout = new ArrayLayout(recording.classes);
    // A probe in the JDK's class loading must find these classes loaded.
    ArrayCount.sums(0, null, null);
    StackTotal.Counts.values();
  }

  static void activate(Recording recording) {
    sink = new ArrayCounter(recording);
  }

  /** After the recording is marked as stopped. */
  static void deactivate() {
    sink = null;
    Fields.UNSAFE.fullFence();
    Arrays.fill(CELLS, WrenchProbe0Cell.NONE);
  }

  @Override
  protected void onArrays(long arrays, int length, long site, String element) {
    MethodInfo method = recording.methodFor((int) (site >>> METHOD_SHIFT));
    ThreadState state = null;
    try {
      state = method == null ? null : recording.threads.acquire();
      if (state != null) {
        count(state, method, arrays, length, site, element);
      }
    } catch (StackOverflowError full) {
      recording.stackWasFull = true;
    } catch (RuntimeException | OutOfMemoryError | LinkageError fault) {
      recording.probeFailed(fault);
    } finally {
      if (state != null) {
        state.row[WrenchProbe0.OWNER] = state.id;
        state.busy = false;
        recording.threads.release(state);
      }
    }
  }

  private void count(
      ThreadState state, MethodInfo method, long arrays, int length, long site, String element) {
    ArrayCount made = state.admitted ? state.log.arrays.get(site) : null;
    if (made == null) {
      String name = "[".repeat((int) site & 0xFF).concat(element);
      ClassInfo type = recording.classes.named(name);
      WrenchProbe0Cell cell = layout.cellFor(state.id, site, name);
      if (!state.admitted || !state.log.reserve(ArrayCount.BYTES, MemoryBudget.THREADS)) {
        type.spilledBytes.add(cell.add(arrays, length));
        type.spilledArrays.add(arrays);
        return;
      }
      state.log.arrays.add(made = new ArrayCount(type, lineOf(method, site), cell));
    }
    state.touch(made);
    long bytes = made.cell.add(arrays, length);
    int visit = made.visits++;
    boolean wantsStacks = visit < VISITS_WITH_STACKS || recording.policy.timesEveryCall();
    Call call = wantsStacks ? measuredCall(state, method) : null;
    if (call != null) {
      addToStack(state, call, made, arrays, bytes);
    } else if (!method.ofJdk && visit % VISITS_BETWEEN_CLAIMS == 0) {
      // The fast path has no guard against re-entry, and the agent itself calls the JDK.
      made.isQuick = true;
      install(made.cell);
    }
  }

  private Stack lineOf(MethodInfo method, long site) {
    int line = (int) (site >>> LINE_SHIFT) & 0xFFFF;
    Stacks stacks = recording.stacks;
    Frame frame =
        stacks.frame(method.className, method.name, method.file, line == 0 ? -1 : line, method);
    return stacks.push(null, frame, MemoryBudget.ALWAYS);
  }

  /** The running call of the method, if all its calls are timed. */
  private Call measuredCall(ThreadState state, MethodInfo method) {
    Call call = state.timer == null || state.timer.depth == 0 ? null : state.timer.top();
    boolean measured =
        call != null
            && call.weight == 0
            && call.tally.method == method
            && recording.policy.measures(call.tally.timing);
    return measured && !recording.heapIsFull() ? call : null;
  }

  private void addToStack(ThreadState state, Call call, ArrayCount made, long arrays, long bytes) {
    ThreadLog log = state.log;
    Stack stack =
        recording.stacks.push(call.site.stack.parent, made.line.frame, MemoryBudget.STACKS);
    StackTotal total =
        stack == null ? null : log.amount(log.arraySites, made.type, stack, MemoryBudget.STACKS);
    if (total != null) {
      total.counts = StackTotal.Counts.ARRAYS;
      state.touch(total);
      total.count += arrays;
      total.weight += bytes;
    }
  }

  private void install(WrenchProbe0Cell cell) {
    int place = placeOf(cell.owner, cell.site);
    CELLS[place] = cell;
    Fields.UNSAFE.fullFence();
    if (recording.stopped) {
      CELLS[place] = WrenchProbe0Cell.NONE;
    }
  }
}
