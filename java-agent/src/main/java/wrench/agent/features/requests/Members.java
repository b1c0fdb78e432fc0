package wrench.agent.features.requests;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import wrench.agent.hotspot.Fields;
import wrench.agent.routes.Worker;

/** Reaches into a framework's objects by name, since the agent links against none of them. */
final class Members {
  private Members() {}

  /** A test may verify that nobody called a mock's methods. */
  static boolean isMock(Object value) {
    return value instanceof Proxy || (value != null && value.getClass().getName().contains("Mock"));
  }

  /** Whether objects are instances of a type with one of the names. */
  static final class Kind extends ClassValue<Boolean> {
    private final String[] names;

    Kind(String... names) {
      this.names = names;
    }

    boolean has(Object value) {
      return value != null && get(value.getClass());
    }

    @Override
    protected Boolean computeValue(Class<?> type) {
      for (String name : names) {
        if (type.getName().equals(name)) {
          return true;
        }
      }
      for (Class<?> parent : type.getInterfaces()) {
        if (get(parent)) {
          return true;
        }
      }
      return type.getSuperclass() != null && get(type.getSuperclass());
    }
  }

  /** A public method. */
  static final class Call extends ClassValue<Method> {
    private final String name;
    private final int parameters;

    Call(String name, int parameters) {
      this.name = name;
      this.parameters = parameters;
    }

    Method of(Object target) throws NoSuchMethodException {
      Method method = get(target.getClass());
      if (method == null) {
        throw new NoSuchMethodException(target.getClass().getName() + "." + name);
      }
      return method;
    }

    /** Null if it throws, as on a request that its server has recycled. */
    Object on(Worker worker, Object target, Object... arguments)
        throws ReflectiveOperationException {
      int held = worker.ledger.holdPlainCounts();
      try {
        return target == null ? null : of(target).invoke(target, arguments);
      } catch (InvocationTargetException refused) {
        return null;
      } finally {
        worker.ledger.restorePlainCounts(held);
      }
    }

    /** From an interface where possible, which even a closed module exports. */
    @Override
    protected Method computeValue(Class<?> type) {
      for (Class<?> parent : type.getInterfaces()) {
        if (get(parent) != null) {
          return get(parent);
        }
      }
      if (type.getSuperclass() != null && get(type.getSuperclass()) != null) {
        return get(type.getSuperclass());
      }
      try {
        for (Method method : type.getDeclaredMethods()) {
          if (method.getName().equals(name)
              && method.getParameterCount() == parameters
              && Modifier.isPublic(method.getModifiers())
              && method.trySetAccessible()) {
            return method;
          }
        }
      } catch (LinkageError optionalLibrary) {
        // Another of the class's supertypes may have it.
      }
      return null;
    }
  }

  /** A field that holds an object. */
  static final class Slot extends ClassValue<Long> {
    private final String name;

    Slot(String name) {
      this.name = name;
    }

    Object of(Object owner) throws NoSuchFieldException {
      long offset = get(owner.getClass());
      if (offset < 0) {
        throw new NoSuchFieldException(owner.getClass().getName() + "." + name);
      }
      return Fields.get(owner, offset);
    }

    @Override
    protected Long computeValue(Class<?> type) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)
            && !field.getType().isPrimitive()
            && !Modifier.isStatic(field.getModifiers())) {
          return Fields.UNSAFE.objectFieldOffset(type, name);
        }
      }
      return type.getSuperclass() == null ? -1 : get(type.getSuperclass());
    }
  }
}
