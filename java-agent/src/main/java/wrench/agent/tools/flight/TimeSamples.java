package wrench.agent.tools.flight;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;
import wrench.agent.tools.flight.Sums.Key;
import wrench.agent.tools.flight.ThreadTable.Meter;
import wrench.agent.tools.flight.ThreadTable.Row;

/**
 * Makes the {@code samples} table. A recording may tell of the same time in two ways, so each way
 * is summed apart, and the better one is taken once all is read.
 */
final class TimeSamples {
  private static final int COUNT = 0;
  private static final int CPU = 1;
  private static final int RUNNING = 2;
  private static final int WAITING = 3;
  private static final int FIGURES = 4;

  private final Intervals intervals;
  private final Settings settings;
  private final SamplePeriods periods;
  private final ThreadTable threads;
  private final StackTable stacks;
  private final Sums executing = new Sums(FIGURES);
  private final Sums cpuTime = new Sums(FIGURES);
  private final Sums wall = new Sums(FIGURES);
  private final Sums timedWaits = new Sums(FIGURES);
  private final List<Map.Entry<Long, Key>> inNative = new ArrayList<>();

  /** For each thread, the starts and ends of its timed reads and writes. */
  private final Map<Integer, TreeMap<Long, Long>> transfers = new HashMap<>();

  private long sampleCount;
  private long cutCount;

  TimeSamples(Intervals intervals, Settings settings, ThreadTable threads, StackTable stacks) {
    this.intervals = intervals;
    this.settings = settings;
    this.threads = threads;
    this.stacks = stacks;
    periods = new SamplePeriods(settings);
  }

  void addExecution(RecordedEvent event) {
    if (periods.hasWallClock() && !"STATE_DEFAULT".equals(event.getString("state"))) {
      addWall(event, 1);
      return;
    }
    Key key = keyOf(event, "sampledThread");
    if (key != null) {
      executing.at(key)[COUNT]++;
      periods.sawCpuSample(key.thread, intervals.startOf(event));
    }
  }

  void addCpuTime(RecordedEvent event) {
    Key key = keyOf(event, "eventThread");
    if (key != null) {
      cpuTime.at(key)[COUNT]++;
      cpuTime.at(key)[CPU] += event.getDuration("samplingPeriod").toNanos();
    }
  }

  /** A thread that stays asleep has one event for many ticks. */
  void addWall(RecordedEvent event, int ticks) {
    long from = intervals.startOf(event);
    int figure = "STATE_SLEEPING".equals(event.getString("state")) ? WAITING : RUNNING;
    spread(wall, keyOf(event, "sampledThread"), ticks, figure, from, from + ticks * periods.wall());
  }

  void addNative(RecordedEvent event) {
    Key key = keyOf(event, "sampledThread");
    if (key != null) {
      inNative.add(Map.entry(intervals.startOf(event), key));
    }
  }

  void addWait(RecordedEvent event) {
    Key key = keyOf(event, "eventThread");
    spread(timedWaits, key, 1, WAITING, intervals.startOf(event), intervals.endOf(event));
  }

  void addInputOutput(RecordedEvent event) {
    addWait(event);
    Row thread = threads.of(event.getThread());
    if (thread != null) {
      transfers
          .computeIfAbsent(thread.index, absent -> new TreeMap<>())
          .put(intervals.startOf(event), intervals.endOf(event));
    }
  }

  /** Null if nothing sampled time. */
  Map<String, Object> sampling() {
    if (!seesCpu()) {
      return null;
    }
    boolean wallAlone = executing.isEmpty() && !wall.isEmpty();
    return Map.of(
        "source",
        settings.isAsyncProfiler() ? "async-profiler" : "jfr",
        "period_ns",
        wallAlone ? periods.wall() : periods.cpu(0));
  }

  void write(TableWriter out, Notes notes) {
    Sums all = new Sums(FIGURES);
    if (seesCpu()) {
      threads.known.add(Meter.CPU);
      addOnCpu(all, notes);
      addOffCpu(all);
    }
    all.forEach(
        (key, figures) -> {
          threads.get(key.thread).add(key.interval, Meter.CPU, figures[CPU]);
          threads.get(key.thread).add(key.interval, Meter.OFF_CPU, figures[WAITING]);
          sampleCount += figures[COUNT];
          cutCount += stacks.isCut(key.stack) ? figures[COUNT] : 0;
        });
    all.write(out, "samples", "thread stack count cpu_ns running_ns waiting_ns");
    explain(notes);
  }

  private boolean seesCpu() {
    return !cpuTime.isEmpty()
        || !wall.isEmpty()
        || (periods.samplesTime()
            && (!executing.isEmpty() || settings.wasEnabled("jdk.ExecutionSample")));
  }

  private void addOnCpu(Sums all, Notes notes) {
    if (!cpuTime.isEmpty()) {
      addAll(all, cpuTime);
    } else if (!executing.isEmpty() && periods.samplesTime()) {
      long[] period = new long[intervals.count];
      Arrays.setAll(period, interval -> periods.cpu(intervals.from(interval)));
      executing.forEach(
          (key, figures) -> {
            long[] sum = all.at(key);
            sum[COUNT] += figures[COUNT];
            sum[CPU] += figures[COUNT] * period[key.interval];
          });
    } else if (!wall.isEmpty()) {
      wall.forEach((key, figures) -> figures[CPU] = figures[RUNNING]);
      notes.note(
          "wall-samples",
          "The recording has wall-clock samples alone, so CPU time is the time ready to run.");
    }
  }

  private void addOffCpu(Sums all) {
    if (!wall.isEmpty()) {
      addAll(all, wall);
      return;
    }
    addAll(all, timedWaits);
    long[] period = new long[intervals.count];
    Arrays.setAll(period, interval -> periods.inNative(intervals.from(interval)));
    for (Map.Entry<Long, Key> sample : inNative) {
      Key key = sample.getValue();
      TreeMap<Long, Long> timed = transfers.get(key.thread);
      Map.Entry<Long, Long> before = timed == null ? null : timed.floorEntry(sample.getKey());
      // Samples of CPU time see native code, so these would tell of its work a second time.
      if (cpuTime.isEmpty() && (before == null || before.getValue() < sample.getKey())) {
        all.at(key)[COUNT]++;
        all.at(key)[WAITING] += period[key.interval];
      }
    }
  }

  private void explain(Notes notes) {
    if (!periods.samplesTime()) {
      notes.warn(
          "not-time",
          "async-profiler sampled "
              + settings.option("event")
              + ", which is not time, so those samples are left out. Record with -e cpu.");
    } else if (seesCpu() && wall.isEmpty()) {
      notes.note(
          "no-clocks",
          settings.isAsyncProfiler()
              ? "The recording has no wall-clock samples, so wall time lacks most waits."
              : "Times rest on samples and on the waits that the recorder timed, so short and"
                  + " unfinished waits are missing"
                  + (cpuTime.isEmpty() ? ", and native code has wall time alone." : "."));
    }
    if (100 * cutCount >= Math.max(sampleCount, 1)) {
      notes.note(
          "cut-stacks",
          100 * cutCount / sampleCount
              + "% of the samples lack their outermost frames."
              + (settings.isAsyncProfiler()
                  ? ""
                  : " -XX:FlightRecorderOptions:stackdepth=512 records deeper stacks."));
    }
  }

  private static void addAll(Sums all, Sums part) {
    part.forEach(
        (key, figures) -> {
          long[] sum = all.at(key);
          Arrays.setAll(sum, i -> sum[i] + figures[i]);
        });
  }

  private void spread(Sums sums, Key first, int count, int figure, long from, long to) {
    if (first != null) {
      sums.at(first)[COUNT] += count;
      intervals.divide(
          from,
          to,
          (interval, nanos) ->
              sums.at(new Key(interval, first.thread, first.type, first.stack))[figure] += nanos);
    }
  }

  /** Null if the event is of no use. */
  private Key keyOf(RecordedEvent event, String threadField) {
    int stack = stacks.of(event.getStackTrace());
    Row thread = stack == StackTable.NONE ? null : threads.of(event.getThread(threadField));
    return thread == null
        ? null
        : new Key(intervals.at(intervals.startOf(event)), thread.index, Sums.NO_CLASS, stack);
  }
}
