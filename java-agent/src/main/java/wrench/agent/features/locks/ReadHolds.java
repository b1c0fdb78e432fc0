package wrench.agent.features.locks;

import java.lang.ref.Reference;
import wrench.agent.core.Stack;
import wrench.agent.hotspot.Fields;

/** Tells who holds the read half of a {@code ReentrantReadWriteLock}, which the JVM does not. */
final class ReadHolds {
  private static final String LOCK = "java.util.concurrent.locks.ReentrantReadWriteLock";
  private static final Class<?> SYNC = jdkClass(LOCK + "$Sync");
  private static final long FIRST_READER = offset(SYNC, "firstReader");
  private static final long HOLDS = offset(SYNC, "readHolds");
  private static final long COUNT = offset(jdkClass(LOCK + "$Sync$HoldCounter"), "count");
  private static final long LOCALS = offset(Thread.class, "threadLocals");
  private static final long TABLE =
      offset(jdkClass("java.lang.ThreadLocal$ThreadLocalMap"), "table");
  private static final long VALUE =
      offset(jdkClass("java.lang.ThreadLocal$ThreadLocalMap$Entry"), "value");

  private ReadHolds() {}

  /** Whether the wait is for the write half of a lock whose readers can be told. */
  static boolean awaitsReaders(Block block, Object blocker) {
    if ((FIRST_READER | HOLDS | COUNT | LOCALS | TABLE | VALUE) < 0 || !SYNC.isInstance(blocker)) {
      return false;
    }
    for (Stack level = block.stack; level != null; level = level.parent) {
      if (level.frame.className.startsWith(LOCK)) {
        return level.frame.className.endsWith("$WriteLock");
      }
    }
    return false;
  }

  /** Reliable while the thread waits, for only it changes what is read here. */
  static boolean holds(Thread thread, Object sync) {
    if (Fields.get(sync, FIRST_READER) == thread) {
      return true;
    }
    Object locals = Fields.get(thread, LOCALS);
    Object[] entries = locals == null ? null : (Object[]) Fields.get(locals, TABLE);
    for (int i = 0; entries != null && i < entries.length; i++) {
      Reference<?> entry = (Reference<?>) entries[i];
      Object counter =
          entry != null && entry.get() == Fields.get(sync, HOLDS) ? Fields.get(entry, VALUE) : null;
      if (counter != null) {
        return Fields.UNSAFE.getInt(counter, COUNT) > 0;
      }
    }
    return false;
  }

  private static Class<?> jdkClass(String name) {
    return Class.forName(Object.class.getModule(), name);
  }

  private static long offset(Class<?> owner, String field) {
    return owner == null ? -1 : Fields.offsetIfAny(owner, field);
  }
}
