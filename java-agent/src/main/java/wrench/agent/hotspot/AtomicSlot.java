package wrench.agent.hotspot;

/** An atomic reference that runs none of the JDK's code, which may itself be instrumented. */
public final class AtomicSlot<T> {
  private static final long VALUE = Fields.UNSAFE.objectFieldOffset(AtomicSlot.class, "value");

  private volatile T value;

  public AtomicSlot() {}

  public T get() {
    return value;
  }

  public boolean swap(T was, T next) {
    return Fields.swap(this, VALUE, was, next);
  }
}
