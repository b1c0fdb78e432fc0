package wrench.agent.features.locks;

import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock.ReadLock;
import java.util.concurrent.locks.ReentrantReadWriteLock.WriteLock;
import java.util.concurrent.locks.StampedLock;
import wrench.agent.boot.WrenchProbe0Locks;
import wrench.agent.hotspot.Fields;

/** Reads the JDK's locks from their fields, because their methods can be overridden or included. */
public final class JdkLocks {
  private static final long REENTRANT_SYNC = offset(ReentrantLock.class, "sync");
  private static final long READ_SYNC = offset(ReadLock.class, "sync");
  private static final long WRITE_SYNC = offset(WriteLock.class, "sync");
  private static final long OWNER =
      offset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
  private static final long STATE = offset(AbstractQueuedSynchronizer.class, "state");
  private static final long LONG_STATE = offset(AbstractQueuedLongSynchronizer.class, "state");
  private static final long STAMP = offset(StampedLock.class, "state");
  private static final long CONDITION_SYNC =
      offset(AbstractQueuedSynchronizer.ConditionObject.class, "this$0");
  private static final long LONG_CONDITION_SYNC =
      offset(AbstractQueuedLongSynchronizer.ConditionObject.class, "this$0");
  private static final long COLLECTION_MUTEX = offset(WrenchProbe0Locks.COLLECTION, "mutex");
  private static final long MAP_MUTEX = offset(WrenchProbe0Locks.MAP, "mutex");

  // The low bits of a StampedLock's state.
  private static final long WRITER = 128;
  private static final long READERS = 127;

  private JdkLocks() {}

  /** Throws now what would otherwise strike in a probe, on a JDK whose locks have other fields. */
  static void load() {}

  /** The object that a lock, its read and write halves and its conditions all have in common. */
  public static Object coreOf(Object lock) {
    long offset = -1;
    if (lock instanceof ReentrantLock) {
      offset = REENTRANT_SYNC;
    } else if (lock instanceof ReadLock) {
      offset = READ_SYNC;
    } else if (lock instanceof WriteLock) {
      offset = WRITE_SYNC;
    } else if (lock instanceof AbstractQueuedSynchronizer.ConditionObject) {
      offset = CONDITION_SYNC;
    } else if (lock instanceof AbstractQueuedLongSynchronizer.ConditionObject) {
      offset = LONG_CONDITION_SYNC;
    }
    return fieldOrItself(lock, offset);
  }

  /** The object whose monitor guards a synchronized collection, which a view shares. */
  public static Object mutexOf(Object collection) {
    if (WrenchProbe0Locks.COLLECTION.isInstance(collection)) {
      return fieldOrItself(collection, COLLECTION_MUTEX);
    }
    return fieldOrItself(collection, WrenchProbe0Locks.MAP.isInstance(collection) ? MAP_MUTEX : -1);
  }

  public static boolean knowsOwner(Object core) {
    return core instanceof AbstractOwnableSynchronizer;
  }

  public static boolean isOwnedByCurrentThread(Object core) {
    return knowsOwner(core) && Fields.get(core, OWNER) == Thread.currentThread();
  }

  /** Whether the current thread would have to wait for the lock now. */
  public static boolean isTaken(Object core, boolean toRead) {
    if (core instanceof StampedLock) {
      return (Fields.UNSAFE.getLong(core, STAMP) & (toRead ? WRITER : WRITER | READERS)) != 0;
    }
    if (!knowsOwner(core) || isOwnedByCurrentThread(core)) {
      return false;
    }
    if (toRead) {
      return Fields.get(core, OWNER) != null;
    }
    return core instanceof AbstractQueuedSynchronizer
        ? Fields.UNSAFE.getInt(core, STATE) != 0
        : core instanceof AbstractQueuedLongSynchronizer
            && Fields.UNSAFE.getLong(core, LONG_STATE) != 0;
  }

  private static Object fieldOrItself(Object owner, long offset) {
    // A mock has its class's fields, but nothing in them.
    Object value = offset < 0 ? null : Fields.get(owner, offset);
    return value == null ? owner : value;
  }

  private static long offset(Class<?> owner, String field) {
    return Fields.UNSAFE.objectFieldOffset(owner, field);
  }
}
