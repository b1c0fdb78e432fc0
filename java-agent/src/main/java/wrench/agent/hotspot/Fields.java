package wrench.agent.hotspot;

import wrench.agent.jdk.Unsafe;

/**
 * Field access that runs none of the JDK's Java code, which may itself be instrumented: {@code
 * Thread.getId} can be overridden, and the atomic classes can be included.
 */
public final class Fields {
  public static final Unsafe UNSAFE = Unsafe.getUnsafe();

  private static final boolean JAVA_11 = Runtime.version().feature() == 11;
  public static final long THREAD_ID = UNSAFE.objectFieldOffset(Thread.class, "tid");

  private Fields() {}

  public static long idOf(Thread thread) {
    return UNSAFE.getLong(thread, THREAD_ID);
  }

  public static Object get(Object owner, long offset) {
    return JAVA_11 ? UNSAFE.getObject(owner, offset) : UNSAFE.getReference(owner, offset);
  }

  public static void set(Object owner, long offset, Object value) {
    if (JAVA_11) {
      UNSAFE.putObject(owner, offset, value);
    } else {
      UNSAFE.putReference(owner, offset, value);
    }
  }

  public static boolean swap(Object owner, long offset, Object was, Object value) {
    return JAVA_11
        ? UNSAFE.compareAndSetObject(owner, offset, was, value)
        : UNSAFE.compareAndSetReference(owner, offset, was, value);
  }
}
