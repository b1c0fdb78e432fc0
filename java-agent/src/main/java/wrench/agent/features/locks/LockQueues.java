package wrench.agent.features.locks;

import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import wrench.agent.hotspot.Fields;

/** Reads who owns and who queues at the JDK's synchronizers, without calling their code. */
final class LockQueues {
  private static final int FARTHEST_FROM_TAIL = 1024;
  private static final long OWNER =
      Fields.UNSAFE.objectFieldOffset(AbstractOwnableSynchronizer.class, "exclusiveOwnerThread");
  private static final LockQueues[] KINDS = kinds();

  private final Class<?> synchronizer;
  private final Class<?> node;
  private final long tail;
  private final long previous;
  private final long waiter;

  private LockQueues(Class<?> synchronizer) throws ClassNotFoundException {
    this.synchronizer = synchronizer;
    node = Class.forName(synchronizer.getName() + "$Node", false, null);
    tail = Fields.UNSAFE.objectFieldOffset(synchronizer, "tail");
    previous = Fields.UNSAFE.objectFieldOffset(node, "prev");
    waiter = Fields.UNSAFE.objectFieldOffset(node, "waiter");
  }

  /** Null unless the blocker is a lock that one thread holds. */
  static Thread ownerOf(Object blocker) {
    return blocker instanceof AbstractOwnableSynchronizer
        ? (Thread) Fields.get(blocker, OWNER)
        : null;
  }

  /** The thread's node in the blocker's queue, which serves one wait. Null if none is found. */
  static Object placeOf(Thread thread, Object blocker) {
    for (LockQueues kind : KINDS) {
      Object place = kind.synchronizer.isInstance(blocker) ? Fields.get(blocker, kind.tail) : null;
      for (int i = 0; place != null && i < FARTHEST_FROM_TAIL; i++) {
        if (Fields.get(place, kind.waiter) == thread) {
          return place;
        }
        place = Fields.get(place, kind.previous);
      }
    }
    return null;
  }

  /** Null once the wait is over. */
  static Object waiterAt(Object place) {
    for (LockQueues kind : KINDS) {
      if (kind.node.isInstance(place)) {
        return Fields.get(place, kind.waiter);
      }
    }
    return null;
  }

  private static LockQueues[] kinds() {
    try {
      return new LockQueues[] {
        new LockQueues(AbstractQueuedSynchronizer.class),
        new LockQueues(AbstractQueuedLongSynchronizer.class)
      };
    } catch (ClassNotFoundException | InternalError otherJdk) {
      return new LockQueues[0];
    }
  }
}
