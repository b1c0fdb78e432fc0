package wrench.agent.jdk;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;

/**
 * Hides the agent's class of this name, which has no bodies, and calls the JDK's as the built jar
 * does. With it the core runs in a test as it was compiled, before any class is relocated.
 */
public final class Unsafe {
  private static final Map<String, Method> METHODS = new HashMap<>();
  private static final Object JDK;

  static {
    try {
      Class<?> type = Class.forName("jdk.internal.misc.Unsafe");
      JDK = type.getMethod("getUnsafe").invoke(null);
      for (Method method : type.getMethods()) {
        METHODS.put(method.getName() + method.getParameterCount(), method);
      }
    } catch (ReflectiveOperationException notExported) {
      throw new IllegalStateException("run the tests with the argLine of pom.xml", notExported);
    }
  }

  private Unsafe() {}

  public static Unsafe getUnsafe() {
    return new Unsafe();
  }

  public long staticFieldOffset(Field field) {
    return (long) call("staticFieldOffset", field);
  }

  /** As strict as JDK 26, which refuses a static field. */
  public long objectFieldOffset(Class<?> owner, String field) {
    for (Field declared : owner.getDeclaredFields()) {
      if (declared.getName().equals(field) && Modifier.isStatic(declared.getModifiers())) {
        throw new AssertionError(declared + " is static");
      }
    }
    return (long) call("objectFieldOffset", owner, field);
  }

  public Object allocateInstance(Class<?> type) {
    return call("allocateInstance", type);
  }

  public boolean shouldBeInitialized(Class<?> type) {
    return (boolean) call("shouldBeInitialized", type);
  }

  public void storeFence() {
    call("storeFence");
  }

  public void fullFence() {
    call("fullFence");
  }

  public int getInt(Object owner, long offset) {
    return (int) call("getInt", owner, offset);
  }

  public long getLong(Object owner, long offset) {
    return (long) call("getLong", owner, offset);
  }

  public long getAndAddLong(Object owner, long offset, long delta) {
    return (long) call("getAndAddLong", owner, offset, delta);
  }

  public Object getReference(Object owner, long offset) {
    return call("getReference", owner, offset);
  }

  public void putReference(Object owner, long offset, Object value) {
    call("putReference", owner, offset, value);
  }

  public boolean compareAndSetReference(Object owner, long offset, Object was, Object value) {
    return (boolean) call("compareAndSetReference", owner, offset, was, value);
  }

  public Object getObject(Object owner, long offset) {
    return call("getObject", owner, offset);
  }

  public void putObject(Object owner, long offset, Object value) {
    call("putObject", owner, offset, value);
  }

  public boolean compareAndSetObject(Object owner, long offset, Object was, Object value) {
    return (boolean) call("compareAndSetObject", owner, offset, was, value);
  }

  private static Object call(String name, Object... arguments) {
    try {
      return METHODS.get(name + arguments.length).invoke(JDK, arguments);
    } catch (ReflectiveOperationException failure) {
      if (failure.getCause() instanceof Error) {
        throw (Error) failure.getCause();
      }
      throw new IllegalStateException(failure);
    }
  }
}
