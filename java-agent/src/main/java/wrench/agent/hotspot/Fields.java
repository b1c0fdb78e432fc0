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

  /** The offset of an instance field, or -1 if this JDK has none of that name. */
  public static long offsetIfAny(Class<?> owner, String field) {
    try {
      return UNSAFE.objectFieldOffset(owner, field);
    } catch (InternalError | RuntimeException otherJdk) {
      return -1;
    }
  }

  /** HotSpot keeps a class's static fields in its Class object, which is so their owner. */
  public static long staticOffset(Class<?> owner, String field) {
    try {
      return UNSAFE.staticFieldOffset(owner.getDeclaredField(field));
    } catch (NoSuchFieldException otherJdk) {
      throw new InternalError(field, otherJdk);
    }
  }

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
