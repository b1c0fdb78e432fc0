package wrench.agent.features.sampling;

import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.core.StackTotal;
import wrench.agent.core.ThreadLog;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.output.Tables;
import wrench.agent.routes.RouteBook;

/** Adds samples to their threads' logs, and writes them. */
final class SampleLog {
  private static final ChangeTable TIME =
      new ChangeTable(
          "samples", 2, "thread", "stack", "count", "cpu_ns", "running_ns", "waiting_ns");
  private static final ChangeTable ALLOCATIONS =
      new ChangeTable("allocation_samples", 3, "thread", "class_ref", "stack", "count", "bytes");

  private final Recording recording;
  private final RouteBook routes;
  private final OldFrames oldFrames;
  private final Queue<Sample> unsaved = new ConcurrentLinkedQueue<>();
  private long cpuSamples;
  private long cpuNanos;

  SampleLog(Recording recording, RouteBook routes) {
    this.routes = routes;
    oldFrames = new OldFrames(recording);
    this.recording = recording;
  }

  /** It never waits, so a poll may call it. */
  void add(List<Sample> samples) {
    unsaved.addAll(samples);
    if (recording.lock.tryLock()) {
      try {
        save();
      } finally {
        recording.lock.unlock();
      }
    }
  }

  /** Before a profile is written. */
  void flush() {
    recording.lock.lock();
    try {
      save();
    } finally {
      recording.lock.unlock();
    }
  }

  /** The mean CPU time that a sample stands for, or 0. */
  long meanPeriodNanos() {
    return cpuSamples == 0 ? 0 : cpuNanos / cpuSamples;
  }

  void write(Tables out) {
    out.table(TIME.name, TIME.columns);
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal sum : thread.log.samples.list()) {
        out.row(thread.log, sum.stack, sum.count, sum.cpuNanos, sum.runningNanos, sum.waitingNanos);
      }
    }
    out.table(ALLOCATIONS.name, ALLOCATIONS.columns);
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal sum : thread.log.allocationSamples.list()) {
        out.row(thread.log, sum.type, sum.stack, sum.count, sum.weight);
      }
    }
  }

  private void save() {
    List<Sample> batch = new ArrayList<>();
    for (Sample sample = unsaved.poll(); sample != null; sample = unsaved.poll()) {
      if (sample.stack != null && (sample.allocated == null || isApplications(sample.stack))) {
        batch.add(sample);
      }
    }
    oldFrames.complete(batch);
    routes.addSamples(batch);
    for (Sample sample : batch) {
      ThreadLog log = logOf(sample);
      StackTotal sum = log.samplesAt(sample.allocated, sample.stack);
      if (sum != null) {
        sum.count += sample.count;
        sum.weight += sample.bytes;
        sum.cpuNanos += sample.cpuNanos;
        sum.runningNanos += sample.runningNanos;
        sum.waitingNanos += sample.waitingNanos;
        addToIntervals(sample, log, sum.stack);
      }
      cpuSamples += sample.cpuNanos > 0 ? 1 : 0;
      cpuNanos += sample.cpuNanos;
    }
  }

  private void addToIntervals(Sample sample, ThreadLog log, Stack stack) {
    long from = sample.at - recording.startedAt;
    long to = from + (long) ((sample.runningNanos + sample.waitingNanos) / sample.weight);
    if (sample.allocated == null) {
      recording.intervals.add(
          TIME,
          new Object[] {log, stack},
          from,
          to,
          sample.count,
          sample.cpuNanos,
          sample.runningNanos,
          sample.waitingNanos);
    } else {
      recording.intervals.add(
          ALLOCATIONS,
          new Object[] {log, sample.allocated, stack},
          from,
          to,
          sample.count,
          sample.bytes);
    }
  }

  private static boolean isApplications(Stack stack) {
    return !stack.frame.name.equals("[wrench]") && stack.innermostMethod() != null;
  }

  private ThreadLog logOf(Sample sample) {
    if (sample.onCarrier) {
      return recording.logForVirtualThreads();
    }
    return recording.logFor(sample.threadId, sample.threadName, sample.virtual);
  }
}
