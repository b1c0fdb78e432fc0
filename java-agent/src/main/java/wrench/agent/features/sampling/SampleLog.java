package wrench.agent.features.sampling;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.core.StackTotal;
import wrench.agent.core.ThreadLog;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.output.Tables;

/** Adds samples to their threads' logs, and writes them. */
final class SampleLog {
  private final Recording recording;
  private final Queue<Sample> unsaved = new ConcurrentLinkedQueue<>();
  private long cpuSamples;
  private long cpuNanos;

  SampleLog(Recording recording) {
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
    out.table("samples", "thread", "stack", "count", "cpu_ns", "running_ns", "waiting_ns");
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal sum : thread.log.samples.list()) {
        out.row(thread.log, sum.stack, sum.count, sum.cpuNanos, sum.runningNanos, sum.waitingNanos);
      }
    }
    out.table("allocation_samples", "thread", "class_ref", "stack", "count", "bytes");
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal sum : thread.log.allocationSamples.list()) {
        out.row(thread.log, sum.type, sum.stack, sum.count, sum.weight);
      }
    }
  }

  private void save() {
    for (Sample sample = unsaved.poll(); sample != null; sample = unsaved.poll()) {
      if (sample.stack == null || (sample.allocated != null && !isApplications(sample.stack))) {
        continue;
      }
      StackTotal sum = logOf(sample).samplesAt(sample.allocated, sample.stack);
      if (sum != null) {
        sum.count += sample.count;
        sum.weight += sample.bytes;
        sum.cpuNanos += sample.cpuNanos;
        sum.runningNanos += sample.runningNanos;
        sum.waitingNanos += sample.waitingNanos;
      }
      cpuSamples += sample.cpuNanos > 0 ? 1 : 0;
      cpuNanos += sample.cpuNanos;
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
