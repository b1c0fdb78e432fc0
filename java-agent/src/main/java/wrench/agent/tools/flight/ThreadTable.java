package wrench.agent.tools.flight;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.WeakHashMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import jdk.jfr.consumer.RecordedThreadGroup;

/** The application's threads that some event shows at work or waiting, with their meters. */
final class ThreadTable {
  /** A file tells nothing but the names of these. */
  private static final Set<String> RECORDERS =
      Set.of(
          "JFR Recorder Thread",
          "JFR Periodic Tasks",
          "JFR Recording Scheduler",
          "JFR Shutdown Hook",
          "JFR: Shutdown Hook",
          "JFR request timer");

  private static final String METERS =
      "cpu_ns blocked_count blocked_ns waited_count waited_ns allocated_bytes";
  private static final long VIRTUAL = -1;

  /** The columns of {@link #METERS}, and then the time off the CPU for any reason. */
  enum Meter {
    CPU,
    BLOCKED_COUNT,
    BLOCKED,
    WAITED_COUNT,
    WAITED,
    ALLOCATED,
    OFF_CPU
  }

  /** A platform thread, or all the virtual ones. */
  static final class Row {
    final int index;
    final long id;
    final String name;

    private final TreeMap<Integer, long[]> meters = new TreeMap<>();

    private Row(int index, long id, String name) {
      this.index = index;
      this.id = id;
      this.name = name;
    }

    boolean isVirtual() {
      return id == VIRTUAL;
    }

    void add(int interval, Meter meter, long amount) {
      meters.computeIfAbsent(interval, absent -> new long[METER_COUNT])[meter.ordinal()] += amount;
    }
  }

  private static final int METER_COUNT = Meter.values().length;

  /** Those that the recording can speak of. Any other is unknown, not 0. */
  final Set<Meter> known = EnumSet.noneOf(Meter.class);

  private final Intervals intervals;
  private final Settings settings;
  private final List<Row> rows = new ArrayList<>();
  private final Map<Long, Row> byId = new HashMap<>();
  private final Map<RecordedThread, Row> byObject = new WeakHashMap<>();
  private final Set<Long> virtualIds = new HashSet<>();
  private final Map<Long, Long> starts = new HashMap<>();
  private final Map<Long, Long> ends = new HashMap<>();

  ThreadTable(Intervals intervals, Settings settings) {
    this.settings = settings;
    this.intervals = intervals;
  }

  /** Null for a thread of the recorder, the compiler or the collector. */
  Row of(RecordedThread thread) {
    return thread == null ? null : byObject.computeIfAbsent(thread, this::find);
  }

  Row get(int index) {
    return rows.get(index);
  }

  void addStart(RecordedEvent event) {
    RecordedThread thread = event.getThread("thread");
    // The main thread is announced long after it began to run.
    if (thread != null && !"main".equals(thread.getJavaName())) {
      starts.put(thread.getJavaThreadId(), intervals.startOf(event));
    }
  }

  void addEnd(RecordedEvent event) {
    RecordedThread thread = event.getThread("thread");
    if (thread != null) {
      ends.put(thread.getJavaThreadId(), intervals.startOf(event));
    }
  }

  boolean sawVirtualThreads() {
    return !virtualIds.isEmpty();
  }

  boolean isOlderThanRecording(Row row) {
    return !starts.containsKey(row.id);
  }

  void write(TableWriter out) {
    out.table("threads", "recording id name members virtual cpu_ns wall_ns");
    List<Row> platform = new ArrayList<>();
    for (Row row : rows) {
      if (row.isVirtual()) {
        out.row(0, null, row.name, virtualIds.size(), true, null, null);
      } else {
        out.row(0, row.id, row.name, 1, false, null, null);
        platform.add(row);
      }
    }
    // Being `partial` marks the meters as estimates.
    out.table("watched_threads", "recording key id name started_ns ended_ns partial " + METERS);
    for (Row row : platform) {
      long[] total = new long[METER_COUNT];
      row.meters.values().forEach(part -> Arrays.setAll(total, i -> total[i] + part[i]));
      long start = starts.getOrDefault(row.id, 0L);
      out.row(withMeters(total, 0, row.index, row.id, row.name, start, ends.get(row.id), true));
    }
    out.table("thread_intervals", "recording key from_ns to_ns " + METERS);
    for (Row row : platform) {
      row.meters.forEach(
          (at, part) ->
              out.row(withMeters(part, 0, row.index, intervals.from(at), intervals.to(at))));
    }
    out.table("thread_states", "recording key from_ns to_ns running_ns blocked_ns waiting_ns");
    for (Row row : platform) {
      row.meters.forEach((at, part) -> writeStates(out, row, at, part));
    }
  }

  private void writeStates(TableWriter out, Row row, int interval, long[] meters) {
    long running = meters[Meter.CPU.ordinal()];
    long blocked = meters[Meter.BLOCKED.ordinal()];
    long waiting = Math.max(meters[Meter.OFF_CPU.ordinal()] - blocked, 0);
    if (running + blocked + waiting > 0) {
      long from = intervals.from(interval);
      out.row(0, row.index, from, intervals.to(interval), running, blocked, waiting);
    }
  }

  private Object[] withMeters(long[] meters, Object... first) {
    Object[] values = Arrays.copyOf(first, first.length + Meter.OFF_CPU.ordinal());
    for (Meter meter : known) {
      values[first.length + meter.ordinal()] = meters[meter.ordinal()];
    }
    return values;
  }

  private Row find(RecordedThread thread) {
    String name = thread.getJavaName();
    long id = thread.getJavaThreadId();
    if (thread.hasField("virtual") && thread.getBoolean("virtual")) {
      virtualIds.add(id);
      return row(VIRTUAL, "virtual-#");
    }
    if (name == null || id <= 0 || RECORDERS.contains(name) || isWrenchs(thread)) {
      return null;
    }
    // async-profiler names a native thread after the last Java thread that it was.
    return row(id, settings.isAsyncProfiler() && name.equals("DestroyJavaVM") ? "main" : name);
  }

  /** An application's threads are in groups below the JVM's own, whatever their names. */
  private static boolean isWrenchs(RecordedThread thread) {
    RecordedThreadGroup group = thread.getThreadGroup();
    return thread.getJavaName().startsWith("wrench-")
        && group != null
        && "system".equals(group.getName());
  }

  private Row row(long id, String name) {
    if (!byId.containsKey(id)) {
      byId.put(id, new Row(rows.size(), id, name));
      rows.add(byId.get(id));
    }
    return byId.get(id);
  }
}
