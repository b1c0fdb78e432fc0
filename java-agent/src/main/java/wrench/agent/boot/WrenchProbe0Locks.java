package wrench.agent.boot;

import java.util.Hashtable;
import java.util.Vector;
import wrench.agent.jdk.DontInline;
import wrench.agent.jdk.Hidden;

/**
 * What methods call around their locking under {@code locks: trace}. A site is a method and an
 * operation in one number. Nothing may be thrown from here, or a lock could be left held.
 */
public abstract class WrenchProbe0Locks {
  public static final Class<?> COLLECTION =
      jdkClass("java.util.Collections$SynchronizedCollection");
  public static final Class<?> MAP = jdkClass("java.util.Collections$SynchronizedMap");

  /** Null while nothing is recorded. */
  public static volatile WrenchProbe0Locks sink;

  protected WrenchProbe0Locks() {}

  /** Returns the token for {@link #after}. */
  @Hidden
  @DontInline
  public static Object before(Object target, int site) {
    try {
      WrenchProbe0Locks current = sink;
      return current == null ? null : current.onBefore(target, site);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** Most collections have no lock, so this much is inline. */
  @Hidden
  public static Object beforeCollection(Object target, int site) {
    return isSynchronized(target) ? before(target, site) : null;
  }

  /** {@code result} is 0 if the lock was not won. */
  @Hidden
  public static void after(int result, Object token, int site) {
    if (token != null) {
      afterSlowly(result, token, site);
    }
  }

  @Hidden
  private static boolean isSynchronized(Object target) {
    return target instanceof Vector
        || target instanceof Hashtable
        || COLLECTION.isInstance(target)
        || MAP.isInstance(target);
  }

  @Hidden
  @DontInline
  private static void afterSlowly(int result, Object token, int site) {
    try {
      WrenchProbe0Locks current = sink;
      if (current != null) {
        current.onAfter(result != 0, token, site);
      }
    } catch (VirtualMachineError noRoom) {
      // The thread's next probe clears up.
    }
  }

  private static Class<?> jdkClass(String name) {
    return Class.forName(Object.class.getModule(), name);
  }

  protected abstract Object onBefore(Object target, int site);

  protected abstract void onAfter(boolean won, Object token, int site);
}
