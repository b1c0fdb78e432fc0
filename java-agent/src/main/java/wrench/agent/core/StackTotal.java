package wrench.agent.core;

/** What one thread did with a class, at a stack, or both: instances made, or samples taken. */
public final class StackTotal extends LogEntry {
  static final int BYTES = 104;

  public final ClassInfo type;
  public final Stack stack;
  public long count;

  /** For a {@link Ledger}. Null for instances. */
  Counts counts;

  /** The calls that walks stand for, or sampled bytes. */
  public long weight;

  // The time that samples stand for. See the file format for each.
  public long cpuNanos;
  public long runningNanos;
  public long waitingNanos;

  enum Counts {
    ARRAYS,
    THREAD_STARTS
  }

  StackTotal(ClassInfo type, Stack stack) {
    super(key(type, stack));
    this.type = type;
    this.stack = stack;
  }

  static long key(ClassInfo type, Stack stack) {
    return pair(type == null ? 0 : type.id, stack == null ? 0 : stack.id);
  }

  @Override
  void add(LogEntry same) {
    StackTotal other = (StackTotal) same;
    count += other.count;
    weight += other.weight;
    cpuNanos += other.cpuNanos;
    runningNanos += other.runningNanos;
    waitingNanos += other.waitingNanos;
  }
}
