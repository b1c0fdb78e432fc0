package wrench.agent.jdk;

import java.lang.reflect.Field;

/** The signatures of {@code jdk.internal.misc.Unsafe}, which takes its place in the built jar. */
public final class Unsafe {
  private Unsafe() {}

  public static native Unsafe getUnsafe();

  public native long objectFieldOffset(Class<?> owner, String field);

  public native long staticFieldOffset(Field field);

  public native Object allocateInstance(Class<?> type) throws InstantiationException;

  public native boolean shouldBeInitialized(Class<?> type);

  public native void storeFence();

  public native void fullFence();

  public native int getInt(Object owner, long offset);

  public native long getLong(Object owner, long offset);

  public native void putLong(Object owner, long offset, long value);

  public native boolean compareAndSetInt(Object owner, long offset, int was, int value);

  public native long getAndAddLong(Object owner, long offset, long delta);

  public native Object getReference(Object owner, long offset);

  public native void putReference(Object owner, long offset, Object value);

  public native boolean compareAndSetReference(Object owner, long offset, Object was, Object value);

  // Java 11's names for the three above.

  public native Object getObject(Object owner, long offset);

  public native void putObject(Object owner, long offset, Object value);

  public native boolean compareAndSetObject(Object owner, long offset, Object was, Object value);
}
