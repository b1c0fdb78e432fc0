package wrench.agent.core;

/** A timed call in progress: the token that its probes carry. Each depth reuses one. */
final class Call {
  static final int BYTES = 112;

  final ThreadState thread;
  final int depth;

  MethodCounts tally;

  /** Null once the call has ended. */
  Site site;

  /** The calls that it stands for, or 0 if it is measured in its own right. */
  long weight;

  boolean outermostOfMethod;
  boolean outermostOfSite;
  long enteredAt;
  long wallAtEntry;
  long cpuAtEntry;

  // Its place on the real stack, to notice a constructor that left without an exit.
  int level;
  long methodKey;

  /** For a constructor: where its {@code this(...)} counted the instance. */
  StackTotal delegatedInstance;

  Call(ThreadState thread, int depth) {
    this.thread = thread;
    this.depth = depth;
  }
}
