package wrench.agent.features.heap;

import wrench.agent.core.MemoryBudget;

/**
 * Room for the final profile of a program that fills its heap. It is a part of the agent's memory
 * that is not in use, and is given up once the agent needs it.
 */
final class HeapReserve {
  private static final long MEGABYTE = 1 << 20;

  /** A leak can fill a heap this small between two looks. */
  private static final long SMALL_HEAP_BYTES = 256 * MEGABYTE;

  /** G1 hands out whole regions, of which a heap has about 2,048. */
  private static final int PART_OF_HEAP = 512;

  /** Leaves room for the array's header, so that it takes no further region. */
  private static final int HEADER_BYTES = 1024;

  private final MemoryBudget budget;
  private final long maxHeap = Runtime.getRuntime().maxMemory();
  private final long size;
  private volatile byte[] held;
  private volatile boolean spent;

  HeapReserve(MemoryBudget budget) {
    this.budget = budget;
    long wanted = Math.min(Math.max(4 * MEGABYTE, maxHeap / PART_OF_HEAP), budget.limit / 2);
    size = Long.highestOneBit(wanted) - HEADER_BYTES;
  }

  /** {@code floor} is what the last collection left. */
  void tend(long floor) {
    if (budget.used() + size > budget.limit) {
      giveUp();
    } else if (held == null && !spent && (maxHeap <= SMALL_HEAP_BYTES || floor > maxHeap / 4)) {
      Runtime jvm = Runtime.getRuntime();
      if (maxHeap - jvm.totalMemory() + jvm.freeMemory() > 8 * size) {
        held = new byte[(int) size];
      }
    }
  }

  long heldBytes() {
    return held == null ? 0 : size;
  }

  void giveUp() {
    spent = true;
    held = null;
  }
}
