package wrench.agent.hotspot;

/** An atomic counter that is safe to use before the guard against re-entry is up. */
public final class AtomicCounter {
  private static final long VALUE = Fields.UNSAFE.objectFieldOffset(AtomicCounter.class, "value");

  private volatile long value;

  public AtomicCounter() {}

  /** Returns the new value. */
  public long add(long delta) {
    return Fields.UNSAFE.getAndAddLong(this, VALUE, delta) + delta;
  }

  public long get() {
    return value;
  }
}
