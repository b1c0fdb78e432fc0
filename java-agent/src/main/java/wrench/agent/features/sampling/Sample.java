package wrench.agent.features.sampling;

import java.util.Arrays;
import java.util.List;
import wrench.agent.routes.Observation;

/** One thread's stack at one moment, as a sampler gave it. */
final class Sample extends Observation {
  final String threadName;

  boolean virtual;

  /** The stack is that of some virtual thread, which this thread was carrying. */
  boolean onCarrier;

  boolean asleep;

  /** Its stack is cut at a frame whose class was rewritten while it ran. */
  boolean endsAtOldFrame;

  /** The threads that it stands for, where only some were looked at. */
  double weight = 1;

  Sample(long threadId, String threadName, long at) {
    super(threadId, at);
    this.threadName = threadName;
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
