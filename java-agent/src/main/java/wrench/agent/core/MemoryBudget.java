package wrench.agent.core;

import wrench.agent.hotspot.AtomicCounter;

/**
 * The memory that the agent may hold. The detail of samples gives way first, then stacks, then the
 * split by thread, so the last of it is kept for the counts themselves.
 */
public final class MemoryBudget {
  public static final int SAMPLES = 45;
  public static final int STACKS = 60;
  public static final int THREADS = 80;
  public static final int METHODS = 100;

  /** For counts that were made already, and only move. */
  static final int ALWAYS = 1000;

  public final long limit;

  private final AtomicCounter own = new AtomicCounter();
  private final MemoryBudget shared;

  public MemoryBudget(long limit) {
    this.limit = limit;
    this.shared = null;
  }

  /** One recording's part of a budget that outlives it. */
  MemoryBudget(MemoryBudget shared) {
    this.limit = shared.limit;
    this.shared = shared;
  }

  public long used() {
    return own.get() + (shared == null ? 0 : shared.used());
  }

  /** Takes the bytes if that leaves no more than the given percentage of the budget in use. */
  public boolean reserve(long bytes, int percent) {
    if (!allows(bytes, percent)) {
      return false;
    }
    own.add(bytes);
    return true;
  }

  public boolean allows(long bytes, int percent) {
    return used() + bytes <= limit / 100 * percent;
  }

  /** Takes the bytes whatever is left; a negative number gives them back. */
  public void charge(long bytes) {
    own.add(bytes);
  }
}
