package wrench.agent.features.heap;

import wrench.agent.core.MemoryBudget;
import wrench.agent.features.History;
import wrench.agent.output.Tables;

/** What each collection left in the heap. Of neighbours that are joined, the lowest stays. */
final class HeapFloor extends History {
  private static final int AT = FIGURES;
  private static final int BYTES = AT + 1;
  private static final int WHOLE = BYTES + 1;
  private static final int MOST_ROWS = 400;

  /** After the latest collection, or -1. */
  volatile long latest = -1;

  /** The least that the heap is known to have held. */
  volatile long lowest = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();

  HeapFloor(MemoryBudget budget) {
    super(budget);
  }

  void add(long at, long bytes, boolean whole) {
    if (bytes == 0 || (bytes == latest && !whole)) {
      return; // The collector has yet to publish its figure.
    }
    latest = bytes;
    lowest = Math.min(lowest, bytes);
    add(new long[] {at, at, at, bytes, whole ? 1 : 0}, MOST_ROWS);
  }

  @Override
  public void join(long[] earlier, long[] later) {
    earlier[TO] = later[TO];
    if (later[BYTES] <= earlier[BYTES]) {
      earlier[AT] = later[AT];
      earlier[BYTES] = later[BYTES];
    }
    earlier[WHOLE] |= later[WHOLE];
  }

  void write(Tables out) {
    out.table("heap", "recording", "time_ns", "bytes", "whole");
    for (long[] row : rows) {
      out.row(0, row[AT], row[BYTES], row[WHOLE] == 1);
    }
  }
}
