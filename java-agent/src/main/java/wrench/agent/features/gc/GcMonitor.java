package wrench.agent.features.gc;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.Recording;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.History;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.output.Tables;

/**
 * Each collector's count and time in each interval. It reads the JVM's totals often enough that
 * most readings span one collection, which gives the longest without a listener in the JVM.
 */
public final class GcMonitor implements Monitor {
  private static final int COLLECTIONS = History.FIGURES;
  private static final int TIME = COLLECTIONS + 1;
  private static final int LONGEST = TIME + 1;
  private static final int LONGEST_BOUND = LONGEST + 1;
  private static final int HEAP = LONGEST_BOUND + 1;
  private static final int HEAP_AFTER = HEAP + 1;
  private static final int MOST_ROWS = 1000;

  private final Recording recording;
  private final long intervalNanos;
  private final int mostRows;
  private final Pace pace;
  private final List<Collector> collectors = new ArrayList<>();
  private long intervalEnd;
  private boolean stopped;

  public GcMonitor(FeatureContext context) {
    recording = context.recording;
    intervalNanos = context.options.gcMillis * Pace.MILLI;
    intervalEnd = intervalNanos;
    pace = new Pace(context.options.gcMillis, 50);
    mostRows = (int) Math.min(MOST_ROWS, recording.budget.limit / 200 / History.ROW_BYTES);
  }

  @Override
  public synchronized void start() {
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      collectors.add(new Collector(bean, recording.budget));
    }
  }

  @Override
  public synchronized long poll(long now) {
    pace.begin();
    long at = look();
    if (at >= intervalEnd && !recording.isStopped()) {
      intervalEnd = at - at % intervalNanos + intervalNanos;
      closeInterval(at);
    }
    return Math.min(pace.end(), intervalEnd - at);
  }

  @Override
  public synchronized void stop() {
    closeInterval(look());
    stopped = true;
  }

  @Override
  public synchronized void write(Tables tables) {
    long at = stopped ? 0 : look();
    tables.table(
        "gc",
        "recording",
        "collector",
        "concurrent",
        "from_ns",
        "to_ns",
        "collections",
        "gc_ns",
        "longest_ns",
        "longest_bound_ns",
        "heap_used_bytes",
        "heap_after_bytes");
    for (Collector collector : collectors) {
      List<long[]> rows = new ArrayList<>(collector.rows);
      if (!stopped) {
        rows.add(collector.openUntil(at, heapUsed()));
      }
      for (long[] row : rows) {
        boolean any = row[COLLECTIONS] > 0;
        tables.row(
            0,
            collector.name,
            collector.concurrent,
            row[History.FROM],
            row[History.TO],
            row[COLLECTIONS],
            row[TIME],
            any ? row[LONGEST] : null,
            any ? row[LONGEST_BOUND] : null,
            row[HEAP],
            any ? row[HEAP_AFTER] : null);
      }
    }
  }

  private long look() {
    for (Collector collector : collectors) {
      collector.read();
    }
    return recording.elapsedNanos();
  }

  private void closeInterval(long at) {
    long heap = heapUsed();
    for (Collector collector : collectors) {
      collector.add(collector.openUntil(at, heap), mostRows);
      collector.open = Collector.emptyRow(at);
    }
  }

  private static long heapUsed() {
    Runtime runtime = Runtime.getRuntime();
    long total;
    long free;
    // Asking for the free bytes waits out a collection, which may resize the heap.
    do {
      total = runtime.totalMemory();
      free = runtime.freeMemory();
    } while (total != runtime.totalMemory());
    return Math.max(total - free, 0);
  }

  private static final class Collector extends History {
    final String name;
    final boolean concurrent;
    long[] open = emptyRow(0);

    private final GarbageCollectorMXBean bean;
    private long count;
    private long millis;

    Collector(GarbageCollectorMXBean bean, MemoryBudget budget) {
      super(budget);
      this.bean = bean;
      name = bean.getName();
      // "G1 Concurrent GC" counts the pauses of a concurrent cycle, not the cycle.
      concurrent =
          name.endsWith(" Cycles") || name.equals("ZGC") || name.equals("ConcurrentMarkSweep");
      count = bean.getCollectionCount();
      millis = bean.getCollectionTime();
    }

    static long[] emptyRow(long from) {
      return new long[] {from, from, 0, 0, 0, 0, 0, Long.MAX_VALUE};
    }

    void read() {
      long newCount = bean.getCollectionCount();
      if (newCount == count) {
        return;
      }
      long newMillis = bean.getCollectionTime();
      // A collection between the two readings would be timed but not counted.
      for (long again; (again = bean.getCollectionCount()) != newCount; newCount = again) {
        newMillis = bean.getCollectionTime();
      }
      long collections = newCount - count;
      long nanos = (newMillis - millis) * Pace.MILLI;
      join(open, new long[] {0, 0, collections, nanos, nanos / collections, nanos, 0, heapUsed()});
      count = newCount;
      millis = newMillis;
    }

    long[] openUntil(long at, long heap) {
      long[] row = open.clone();
      row[TO] = Math.max(at, row[FROM]);
      row[HEAP] = heap;
      return row;
    }

    @Override
    public void join(long[] earlier, long[] later) {
      earlier[TO] = Math.max(earlier[TO], later[TO]);
      earlier[COLLECTIONS] += later[COLLECTIONS];
      earlier[TIME] += later[TIME];
      earlier[LONGEST] = Math.max(earlier[LONGEST], later[LONGEST]);
      earlier[LONGEST_BOUND] = Math.max(earlier[LONGEST_BOUND], later[LONGEST_BOUND]);
      earlier[HEAP] = later[HEAP];
      earlier[HEAP_AFTER] = Math.min(earlier[HEAP_AFTER], later[HEAP_AFTER]);
    }
  }
}
