package wrench.agent.core;

/** One of a method's slowest timed calls. Its entry and exit are readings of the nano clock. */
public final class SlowCall {
  public final ThreadLog thread;
  public final Stack stack;
  public final long enteredAt;
  public final long exitedAt;
  public final long wallNanos;
  public final long cpuNanos;
  public final boolean thrown;

  /** Null outside any. */
  public Serving.Work request;

  SlowCall(
      ThreadLog thread,
      Stack stack,
      long enteredAt,
      long exitedAt,
      long wallNanos,
      long cpuNanos,
      boolean thrown) {
    this.thread = thread;
    this.stack = stack;
    this.enteredAt = enteredAt;
    this.exitedAt = exitedAt;
    this.wallNanos = wallNanos;
    this.cpuNanos = cpuNanos;
    this.thrown = thrown;
  }
}
