package wrench.agent.features.heap;

import java.util.LinkedHashMap;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;

/**
 * The mean size of each thread's allocation buffers (TLABs). The flight recorder samples one object
 * for each buffer, so a thread with small ones is sampled more often.
 */
final class BufferSizes {
  static final String EVENT = "jdk.ObjectAllocationInNewTLAB";

  private static final int MOST_THREADS = 1000;

  /** The bytes and the number of buffers; the thread that was last seen comes last. */
  private final Map<Long, long[]> byThread = new LinkedHashMap<>(16, 0.75f, true);

  private final long[] ofAll = new long[2];

  BufferSizes() {}

  void add(long thread, RecordedEvent event) {
    byThread.putIfAbsent(thread, new long[2]);
    for (long[] sums : new long[][] {byThread.get(thread), ofAll}) {
      sums[0] += event.getLong("tlabSize");
      sums[1]++;
    }
    if (byThread.size() > MOST_THREADS) {
      byThread.remove(byThread.keySet().iterator().next());
    }
  }

  long meanOf(long thread) {
    long[] sums = byThread.getOrDefault(thread, ofAll);
    return sums[1] == 0 ? 1 : sums[0] / sums[1];
  }
}
