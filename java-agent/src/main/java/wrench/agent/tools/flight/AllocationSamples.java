package wrench.agent.tools.flight;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import wrench.agent.tools.flight.Sums.Key;
import wrench.agent.tools.flight.ThreadTable.Meter;
import wrench.agent.tools.flight.ThreadTable.Row;

/** Makes the {@code allocation_samples} table from either of the JVM's two kinds of event. */
final class AllocationSamples {
  private static final int COUNT = 0;
  private static final int BYTES = 1;

  private final Intervals intervals;
  private final Settings settings;
  private final ThreadTable threads;
  private final StackTable stacks;
  private final Map<String, Integer> classes = new LinkedHashMap<>();
  private final Map<RecordedClass, Integer> knownClasses = new WeakHashMap<>();
  private final Sums throttled = new Sums(2);
  private final Sums atBuffers = new Sums(2);
  private final Map<Row, First> firsts = new HashMap<>();
  private long leastBytes = -1;

  /** A thread's first sample, which weighs all that the thread allocated before it. */
  private static final class First {
    long moment = Long.MAX_VALUE;
    long bytes;
    Key key;
  }

  AllocationSamples(
      Intervals intervals, Settings settings, ThreadTable threads, StackTable stacks) {
    this.intervals = intervals;
    this.settings = settings;
    this.threads = threads;
    this.stacks = stacks;
  }

  void addThrottled(RecordedEvent event) {
    long bytes = Math.max(event.getLong("weight"), 0);
    Key key = add(throttled, event, bytes);
    if (key != null) {
      First first = firsts.computeIfAbsent(threads.get(key.thread), absent -> new First());
      if (intervals.startOf(event) < first.moment) {
        first.moment = intervals.startOf(event);
        first.bytes = bytes;
        first.key = key;
      }
    }
  }

  /** async-profiler keeps one of these for every so many bytes. */
  void addAtBuffer(RecordedEvent event, String bytesField) {
    leastBytes = leastBytes < 0 ? settings.number("alloc", 0) : leastBytes;
    add(atBuffers, event, Math.max(event.getLong(bytesField), leastBytes));
  }

  void write(TableWriter out) {
    firsts.forEach(
        (thread, first) -> {
          if (threads.isOlderThanRecording(thread)) {
            throttled.at(first.key)[COUNT]--;
            throttled.at(first.key)[BYTES] -= first.bytes;
          }
        });
    Sums included = new Sums(2);
    (throttled.isEmpty() ? atBuffers : throttled)
        .forEach(
            (key, figures) -> {
              threads.known.add(Meter.ALLOCATED);
              threads.get(key.thread).add(key.interval, Meter.ALLOCATED, figures[BYTES]);
              if (figures[COUNT] > 0 && stacks.hasIncluded(key.stack)) {
                System.arraycopy(figures, 0, included.at(key), 0, figures.length);
              }
            });
    out.table("classes", "name loader size");
    classes.keySet().forEach(name -> out.row(name, null, null));
    included.write(out, "allocation_samples", "thread class_ref stack count bytes");
  }

  /** Null if the event is of no use. */
  private Key add(Sums sums, RecordedEvent event, long bytes) {
    RecordedClass type = event.getClass("objectClass");
    int stack = stacks.of(event.getStackTrace());
    Row thread = type == null || stack == StackTable.NONE ? null : threads.of(event.getThread());
    if (thread == null) {
      return null;
    }
    int classRow = knownClasses.computeIfAbsent(type, this::rowOf);
    Key key = new Key(intervals.at(intervals.startOf(event)), thread.index, classRow, stack);
    long[] figures = sums.at(key);
    figures[COUNT]++;
    figures[BYTES] += bytes;
    return key;
  }

  private int rowOf(RecordedClass type) {
    return classes.computeIfAbsent(type.getName(), absent -> classes.size());
  }
}
