package wrench.agent.routes;

import wrench.agent.core.Stack;

/** A stretch in which one thread worked for one request. Times are readings of the nano clock. */
public final class Segment {
  public final Request request;
  public final long threadId;
  public final String threadName;
  public final long start;
  public final long queuedNanos;

  /** It is the time for which a carrier ran a virtual thread's segment, and only places samples. */
  public final boolean onCarrier;

  final String pool;
  final Stack origin;

  /** 0 while it lasts. */
  public volatile long end;

  Segment earlier;
  long number;

  Segment(Scope scope, Worker worker, long threadId, long start, long queuedNanos) {
    request = scope.request;
    origin = scope.origin;
    pool = worker.pool;
    threadName = worker.name;
    onCarrier = threadId != worker.state.id;
    this.threadId = threadId;
    this.start = start;
    this.queuedNanos = queuedNanos;
  }
}
