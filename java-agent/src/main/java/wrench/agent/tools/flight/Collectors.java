package wrench.agent.tools.flight;

import java.util.LinkedHashMap;
import java.util.Map;
import jdk.jfr.consumer.RecordedEvent;

/** Makes the {@code gc} table. A concurrent collection counts with its pauses alone. */
final class Collectors {
  private static final int COLLECTIONS = 0;
  private static final int PAUSED = 1;
  private static final int LONGEST = 2;

  private final Intervals intervals;
  private final Map<String, long[][]> byName = new LinkedHashMap<>();
  private final long[] heapReadAt;
  private final Long[] heapUsed;
  private final Long[] leastAfter;

  Collectors(Intervals intervals) {
    this.intervals = intervals;
    heapReadAt = new long[intervals.count];
    heapUsed = new Long[intervals.count];
    leastAfter = new Long[intervals.count];
  }

  void addCollection(RecordedEvent event) {
    String name = String.valueOf(event.getString("name"));
    long[][] series = byName.computeIfAbsent(name, absent -> new long[intervals.count][3]);
    long[] figures = series[intervals.at(intervals.endOf(event))];
    figures[COLLECTIONS]++;
    figures[PAUSED] += event.getDuration("sumOfPauses").toNanos();
    figures[LONGEST] = Math.max(figures[LONGEST], event.getDuration("longestPause").toNanos());
  }

  void addHeap(RecordedEvent event) {
    long moment = intervals.startOf(event);
    int interval = intervals.at(moment);
    long used = event.getLong("heapUsed");
    if (moment >= heapReadAt[interval]) {
      heapReadAt[interval] = moment;
      heapUsed[interval] = used;
    }
    boolean least = leastAfter[interval] == null || used < leastAfter[interval];
    if (least && "After GC".equals(event.getString("when"))) {
      leastAfter[interval] = used;
    }
  }

  void write(TableWriter out) {
    out.table(
        "gc",
        "recording collector concurrent from_ns to_ns collections gc_ns longest_ns"
            + " longest_bound_ns heap_used_bytes heap_after_bytes");
    byName.forEach(
        (name, series) -> {
          for (int at = 0; at < series.length; at++) {
            Long longest = series[at][COLLECTIONS] == 0 ? null : Long.valueOf(series[at][LONGEST]);
            out.row(
                0,
                name,
                false,
                intervals.from(at),
                intervals.to(at),
                series[at][COLLECTIONS],
                series[at][PAUSED],
                longest,
                longest,
                heapUsed[at],
                leastAfter[at]);
          }
        });
  }
}
