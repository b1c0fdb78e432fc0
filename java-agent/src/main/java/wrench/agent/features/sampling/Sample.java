package wrench.agent.features.sampling;

import java.util.Arrays;
import java.util.List;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.Stack;

/** One thread's stack at one moment, and what that stands for. */
final class Sample implements Comparable<Sample> {
  final long threadId;
  final String threadName;

  /** A reading of the nano clock. The wall time that it stands for begins there. */
  long at;

  boolean virtual;

  /** The stack is that of some virtual thread, which this thread was carrying. */
  boolean onCarrier;

  boolean asleep;

  /** Null if the sampler could not read it. */
  Stack stack;

  /** The threads that it stands for, where only some were looked at. */
  double weight = 1;

  long count = 1;
  long cpuNanos;
  long runningNanos;
  long waitingNanos;

  /** Null for a sample of time. */
  ClassInfo allocated;

  long bytes;

  Sample(long threadId, String threadName, long at) {
    this.threadId = threadId;
    this.threadName = threadName;
    this.at = at;
  }

  /** By thread, and then by time. */
  @Override
  public int compareTo(Sample other) {
    return threadId != other.threadId
        ? Long.compare(threadId, other.threadId)
        : Long.signum(at - other.at);
  }

  /**
   * The period that a sampler really kept, which timer ticks or its own work can make longer than
   * was asked for. A gap above {@code longest} is a pause of the thread. The samples are sorted.
   */
  static long keptPeriod(List<Sample> samples, long asked, long longest) {
    long[] gaps = new long[samples.size()];
    int count = 0;
    for (int i = 1; i < samples.size(); i++) {
      long gap = samples.get(i).at - samples.get(i - 1).at;
      if (samples.get(i).threadId == samples.get(i - 1).threadId && gap <= longest) {
        gaps[count++] = gap;
      }
    }
    Arrays.sort(gaps, 0, count);
    // The lower quartile, since short pauses are among the gaps too.
    return count == 0 ? asked : Math.max(gaps[count / 4], asked);
  }
}
