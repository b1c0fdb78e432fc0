package wrench.agent.runtime;

/** An atomic reference that runs none of the JDK's code, which may itself be instrumented. */
public final class Slot<T> {
  private static final long VALUE = Fields.UNSAFE.objectFieldOffset(Slot.class, "value");

  private volatile T value;

  public Slot() {}

  public T get() {
    return value;
  }

  public boolean swap(T was, T next) {
    return Fields.swap(this, VALUE, was, next);
  }
}
