package wrench.agent.jfr;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Spans in which a running thread entered no hot method. One sample at a safepoint is then right
 * about the method, even where the flight recorder sees nothing, as in a spin on the clock; so the
 * recorder's own samples of such a span are dropped. Times count from the start of the recording.
 */
public final class LongCalls {
  private final Map<Long, TreeMap<Long, Long>> spansByThread = new HashMap<>();

  public synchronized void add(long threadId, long from, long to) {
    spansByThread.putIfAbsent(threadId, new TreeMap<>());
    TreeMap<Long, Long> spans = spansByThread.get(threadId);
    boolean goesOn = !spans.isEmpty() && spans.lastEntry().getValue() == from;
    spans.put(goesOn ? spans.lastKey() : from, to);
  }

  public synchronized boolean covers(long threadId, long at) {
    TreeMap<Long, Long> spans = spansByThread.get(threadId);
    Map.Entry<Long, Long> span = spans == null ? null : spans.floorEntry(at);
    return span != null && at < span.getValue();
  }

  synchronized void forgetBefore(long at) {
    for (TreeMap<Long, Long> spans : spansByThread.values()) {
      spans.values().removeIf(end -> end < at);
    }
    spansByThread.values().removeIf(Map::isEmpty);
  }
}
