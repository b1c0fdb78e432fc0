package wrench.agent.core;

/** What one thread did with a class, at a stack, or both: instances made, or samples taken. */
public final class StackTotal extends LogEntry {
  static final int BYTES = 96;

  public final ClassInfo type;
  public final Stack stack;
  public long count;

  /** Calls that walks stand for, sampled bytes, or sampled wall time. */
  public long weight;

  public long cpuNanos;

  /** The part of the sampled time that has no safepoint bias, and the part of that in probes. */
  public long unbiasedNanos;

  public long probeNanos;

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
    unbiasedNanos += other.unbiasedNanos;
    probeNanos += other.probeNanos;
  }
}
