package wrench.agent.features.sampling;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import one.jfr.JfrReader;
import one.jfr.event.AllocationSample;
import one.jfr.event.Event;
import one.jfr.event.ExecutionSample;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.features.SampledObjects;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.routes.RouteBook;

/** Reads one batch of async-profiler's, and gives each sample the time that it stands for. */
final class AsyncProfilerBatch {
  private static final int CPU_SAMPLE = 0;
  private static final int SLEEPING = 2;

  /** A kernel's tick is no longer than this. */
  private static final long LONGEST_TICK_NANOS = 11_000_000;

  private final Recording recording;
  private final Periods periods;
  private final long from;
  private final Thread main;
  private final List<Sample> cpu = new ArrayList<>();
  private final List<Sample> wall = new ArrayList<>();
  private final List<Sample> allocations = new ArrayList<>();

  private final SampleNames names = new SampleNames();

  private long until;
  private long sampledBytes;
  private long walkedFrames;

  AsyncProfilerBatch(Recording recording, Periods periods, long from, Thread main) {
    this.main = main;
    this.recording = recording;
    this.periods = periods;
    this.from = from;
  }

  /** {@code until} is when the next batch began, or the recording ended. */
  void read(byte[] file, long until) throws IOException {
    this.until = until;
    JfrReader reader = new JfrReader(ByteBuffer.wrap(file));
    AsyncProfilerStacks stacks = new AsyncProfilerStacks(recording, reader);
    for (Event event = reader.readEvent(); event != null; event = reader.readEvent()) {
      Long id = reader.javaThreads.get(event.tid);
      String name = reader.threads.get(event.tid);
      boolean inRecording = event.time - recording.startedAt >= 0 && event.time - until < 0;
      // The compiler's and the collector's threads have no id.
      if (id != null
          && id != 0
          && !AgentThread.isOwn(id)
          && !AgentThread.SAMPLERS_TIMER.equals(name)
          && (inRecording || isWall(event))) {
        AsyncProfilerStacks.Read read = stacks.of(event.stackTraceId);
        // A batch names a native thread after the last Java thread that it was.
        Sample sample =
            PlatformThreads.LAUNCHER.equals(name) && read.isApplications
                ? new Sample(Fields.idOf(main), main.getName(), event.time)
                : new Sample(id, name, event.time);
        sample.stack = read.stack;
        sample.onCarrier = read.virtual;
        sample.endsAtOldFrame = read.endsAtOldFrame;
        add(event, sample, stacks);
      }
    }
    cpu.sort(null);
    wall.sort(null);
    weighCpuSamples(cpu, periods.cpuNanos);
    borrowStacks(cpu, wall);
    weighWallSamples(wall, periods.wallNanos, Math.max(from, recording.startedAt), until);
  }

  List<Sample> samples() {
    List<Sample> all = new ArrayList<>(cpu);
    all.addAll(wall);
    all.addAll(allocations);
    return all;
  }

  /** Tells the objects that were sampled before {@code moment} what and whose they are. */
  void name(SampledObjects objects, RouteBook routes, long moment) {
    names.giveTo(objects, recording, routes, from, moment);
  }

  void chargeTo(FrameBudget budget) {
    long cpuNanos = cpu.isEmpty() ? 0 : cpu.size() * cpu.get(0).cpuNanos;
    budget.add(walkedFrames, periods.allocatedBytes, cpuNanos);
  }

  Periods affordablePeriods() {
    return periods.affordable(
        until - from, cpu.size(), wall.size(), allocations.size(), sampledBytes);
  }

  private static boolean isWall(Event event) {
    return event instanceof ExecutionSample && ((ExecutionSample) event).threadState != CPU_SAMPLE;
  }

  private void add(Event event, Sample sample, AsyncProfilerStacks stacks) {
    if (event instanceof AllocationSample) {
      AllocationSample allocation = (AllocationSample) event;
      sample.allocated = recording.classes.named(stacks.className(allocation.classId));
      sample.bytes =
          (long) SampledObjects.weightOf(allocation.allocationSize, periods.allocatedBytes);
      sampledBytes += allocation.allocationSize;
      walkedFrames += stacks.of(event.stackTraceId).frames;
      allocations.add(sample);
      names.add(event.tid, event.stackTraceId, sample);
    } else if (isWall(event)) {
      // A thread that stays asleep has one event for many ticks.
      sample.count = ((ExecutionSample) event).samples;
      sample.asleep = ((ExecutionSample) event).threadState == SLEEPING;
      wall.add(sample);
    } else if (event instanceof ExecutionSample) {
      cpu.add(sample);
    }
  }

  static void weighCpuSamples(List<Sample> sorted, long asked) {
    long period = Sample.keptPeriod(sorted, asked, LONGEST_TICK_NANOS);
    for (Sample sample : sorted) {
      sample.cpuNanos = period;
    }
  }

  /**
   * When both signals are due, the CPU timer's interrupts the other's handler and finds no usable
   * stack. The wall sample of that moment has it.
   */
  static void borrowStacks(List<Sample> cpu, List<Sample> wall) {
    for (Sample sample : cpu) {
      if (sample.stack != null) {
        continue;
      }
      int found = Collections.binarySearch(wall, sample);
      int next = found < 0 ? -found - 1 : found;
      for (int i = Math.max(next - 1, 0); i <= next && i < wall.size(); i++) {
        Sample twin = wall.get(i);
        if (twin.threadId == sample.threadId
            && !twin.asleep
            && Math.abs(twin.at - sample.at) < Periods.SHORTEST_NANOS / 4) {
          sample.stack = twin.stack;
          sample.onCarrier = twin.onCarrier;
          sample.endsAtOldFrame = twin.endsAtOldFrame;
        }
      }
    }
  }

  /**
   * Each stands for the time until its thread's next. A signal waits while its thread has no core,
   * so on a crowded machine these gaps are the true time, and the period is not.
   */
  static void weighWallSamples(List<Sample> sorted, long period, long from, long until) {
    long tick = period;
    for (int i = 0; i < sorted.size(); i++) {
      Sample sample = sorted.get(i);
      boolean last = i + 1 == sorted.size() || sorted.get(i + 1).threadId != sample.threadId;
      long end = last ? sample.at + sample.count * tick : sorted.get(i + 1).at;
      tick = last ? period : Math.max((end - sample.at) / sample.count, period);
      long nanos = Math.min(end, until) - Math.max(sample.at, from);
      if (nanos <= 0) {
        sample.stack = null;
      } else if (sample.asleep) {
        sample.waitingNanos = nanos;
      } else {
        sample.runningNanos = nanos;
      }
    }
  }
}
