package wrench.agent.core;

/** One method's calls on one thread. What the probes count inline is in the thread's row. */
public final class MethodCounts extends LogEntry {
  static final int BYTES = 152;

  public final MethodInfo method;
  public long calls;
  public long thrown;
  public long measured;

  // Of the outermost measured calls.
  public long wallNanos;
  public long cpuNanos;

  final MethodTiming timing;
  long returned;
  long aborted;
  int openCalls;

  /** The mean of the random gap that is running: how many calls the next walk stands for. */
  long gap;

  /** Calls left in that gap, until the count moves into the row. */
  long countdown;

  boolean inRow;
  boolean inLedger;
  long callsAtLastVisit;

  MethodCounts(MethodInfo method, MethodTiming timing) {
    super(method.id);
    this.method = method;
    this.timing = timing;
  }

  @Override
  void add(LogEntry same) {
    MethodCounts other = (MethodCounts) same;
    calls += other.calls;
    thrown += other.thrown;
    measured += other.measured;
    wallNanos += other.wallNanos;
    cpuNanos += other.cpuNanos;
  }
}
