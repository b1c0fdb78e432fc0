package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.boot.WrenchProbe0;

/** Moves an ended thread's counters into its log. */
final class ThreadRetirement {
  private ThreadRetirement() {}

  /** All that needs room in the heap comes first. */
  static void settle(ThreadState state) {
    ThreadLog log = state.log;
    log.name = ThreadSnapshot.nameOf(state.thread);
    CounterRow.uninstall(state);
    if (state.timer != null) {
      state.timer.closeAll();
    }
    List<MethodCounts> plain = new ArrayList<>();
    if (state.plain != null) {
      for (MethodInfo method : state.plain.calls(state.recording.methods).keySet()) {
        plain.add(log.tally(method, MemoryBudget.ALWAYS));
      }
    }
    List<MethodCounts> tallies = log.tallies.list();
    StackTotal[] made = new StackTotal[tallies.size()];
    for (int i = 0; i < made.length; i++) {
      if (CounterRow.made(state.row, tallies.get(i)) > 0) {
        made[i] =
            log.amount(log.allocations, tallies.get(i).method.ownClass, null, MemoryBudget.ALWAYS);
      }
    }

    state.settled = true;
    for (int i = 0; i < made.length; i++) {
      CounterRow.moveOut(state.row, tallies.get(i), made[i]);
    }
    for (int i = 0; i < plain.size(); i++) {
      plain.get(i).calls += state.plain.calls(plain.get(i).method);
    }
    if (state.plain != null) {
      state.plain.release(state);
    }
    if (state.timer != null) {
      state.recording.ownAllocatedBytes.add(state.timer.allocatedBytes);
      log.charge(-state.timer.heldBytes());
    }
    log.charge(-ThreadState.BYTES - 8L * (state.row.length - WrenchProbe0.NO_ROW.length));
  }
}
