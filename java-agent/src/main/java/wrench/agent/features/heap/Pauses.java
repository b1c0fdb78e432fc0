package wrench.agent.features.heap;

import java.util.Map;

/** The times for which {@code heap: true} stopped the application. */
final class Pauses {
  private int count;
  private long wholeNanos;
  private long longestNanos;

  Pauses() {}

  synchronized void add(long nanos) {
    count++;
    wholeNanos += nanos;
    longestNanos = Math.max(longestNanos, nanos);
  }

  synchronized void describe(Map<String, Object> facts) {
    facts.put("pauses", count);
    facts.put("paused_ns", wholeNanos);
    facts.put("longest_pause_ns", longestNanos);
  }
}
