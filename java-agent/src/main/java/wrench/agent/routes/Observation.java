package wrench.agent.routes;

import wrench.agent.core.ClassInfo;
import wrench.agent.core.Stack;

/** What a thread was seen to do at one moment, and what that stands for. */
public class Observation implements Comparable<Observation> {
  public final long threadId;

  /** A reading of the nano clock. The wall time that it stands for begins there. */
  public long at;

  /** How long after {@link #at} the thread was looked at. */
  public long seenAfter;

  /** Null if the sampler could not read it. */
  public Stack stack;

  public long count = 1;
  public long cpuNanos;
  public long runningNanos;
  public long waitingNanos;

  /** Null for a sample of time. */
  public ClassInfo allocated;

  public long bytes;

  // Whom the thread served then. The request is known only while it is under way or kept.
  Segment segment;
  String route;
  String pool;

  protected Observation(long threadId, long at) {
    this.threadId = threadId;
    this.at = at;
  }

  /** By thread, and then by time. */
  @Override
  public int compareTo(Observation other) {
    return compareTo(other.threadId, other.at + other.seenAfter);
  }

  int compareTo(long thread, long moment) {
    return threadId != thread
        ? Long.compare(threadId, thread)
        : Long.signum(at + seenAfter - moment);
  }
}
