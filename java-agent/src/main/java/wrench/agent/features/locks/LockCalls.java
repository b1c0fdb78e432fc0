package wrench.agent.features.locks;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;

/** Tells which calls may take, release, wait on or signal a lock. The probe checks the receiver. */
final class LockCalls {
  static final int NONE = -1;

  private static final String LOCKS = "java/util/concurrent/locks/";
  private static final String TIMED = "(JLjava/util/concurrent/TimeUnit;)";
  private static final Map<String, Integer> OF_ANY_CLASS = new HashMap<>();
  private static final Map<String, Integer> OF_CONDITION = new HashMap<>();
  private static final Map<String, Integer> OF_STAMPED_LOCK = new HashMap<>();

  private static final Set<String> COLLECTIONS =
      words(
          "Collection List Set SortedSet NavigableSet Map SortedMap NavigableMap Vector Stack"
              + " Hashtable Dictionary AbstractList AbstractCollection SequencedCollection"
              + " SequencedSet SequencedMap");

  /** These leave the locking to their caller, or to a later call. */
  private static final Set<String> UNLOCKED =
      words("iterator listIterator spliterator stream parallelStream elements reversed getClass");

  private static final String[] CHANGING =
      "add put remove retain clear set insert replace compute merge push pop poll sort".split(" ");

  static {
    put(OF_ANY_CLASS, LockOperation.WAIT, "wait()V wait(J)V wait(JI)V");
    put(OF_ANY_CLASS, LockOperation.NOTIFY, "notify()V");
    put(OF_ANY_CLASS, LockOperation.NOTIFY_ALL, "notifyAll()V");
    put(OF_ANY_CLASS, LockOperation.LOCK, "lock()V lockInterruptibly()V");
    put(OF_ANY_CLASS, LockOperation.TRY_LOCK, "tryLock()Z tryLock" + TIMED + "Z");
    put(OF_ANY_CLASS, LockOperation.UNLOCK, "unlock()V");
    put(OF_CONDITION, LockOperation.AWAIT, "await awaitNanos awaitUntil awaitUninterruptibly");
    put(OF_CONDITION, LockOperation.SIGNAL, "signal");
    put(OF_CONDITION, LockOperation.SIGNAL_ALL, "signalAll");
    put(OF_STAMPED_LOCK, LockOperation.LOCK, "writeLock writeLockInterruptibly");
    put(OF_STAMPED_LOCK, LockOperation.TRY_LOCK, "tryWriteLock");
    put(OF_STAMPED_LOCK, LockOperation.CONVERT_STAMP, "tryConvertToWriteLock");
    put(OF_STAMPED_LOCK, LockOperation.READ_STAMP, "readLock readLockInterruptibly tryReadLock");
    put(OF_STAMPED_LOCK, LockOperation.UNLOCK, "unlock unlockRead unlockWrite tryUnlockRead");
    put(OF_STAMPED_LOCK, LockOperation.UNLOCK, "tryUnlockWrite tryConvertToOptimisticRead");
  }

  private LockCalls() {}

  static int operationOf(MethodInsnNode call) {
    if (call.getOpcode() == Opcodes.INVOKESTATIC) {
      return NONE;
    }
    int operation = OF_ANY_CLASS.getOrDefault(call.name + call.desc, NONE);
    if (call.getOpcode() == Opcodes.INVOKESPECIAL) {
      // The call of the overriding method is the one that counts. Object's cannot be overridden.
      boolean ofObject = call.name.equals("wait") || call.name.startsWith("notify");
      return ofObject ? operation : NONE;
    }
    if (operation != NONE) {
      return operation;
    }
    if (call.owner.startsWith(LOCKS)) {
      boolean stamped = call.owner.endsWith("/StampedLock");
      return (stamped ? OF_STAMPED_LOCK : OF_CONDITION).getOrDefault(call.name, NONE);
    }
    return isCollection(call.owner) && !UNLOCKED.contains(call.name) ? access(call.name) : NONE;
  }

  static boolean isOnCollection(int operation) {
    return operation == LockOperation.READ_COLLECTION
        || operation == LockOperation.CHANGE_COLLECTION;
  }

  /** Whether the probe before the call is all that it needs. */
  static boolean isInstant(int operation) {
    return operation == LockOperation.UNLOCK
        || operation == LockOperation.NOTIFY
        || operation == LockOperation.NOTIFY_ALL
        || operation == LockOperation.SIGNAL
        || operation == LockOperation.SIGNAL_ALL;
  }

  private static boolean isCollection(String owner) {
    return owner.equals("java/lang/Iterable")
        || (owner.startsWith("java/util/")
            && COLLECTIONS.contains(owner.substring("java/util/".length())));
  }

  private static int access(String method) {
    for (String prefix : CHANGING) {
      if (method.startsWith(prefix)) {
        return LockOperation.CHANGE_COLLECTION;
      }
    }
    return LockOperation.READ_COLLECTION;
  }

  private static void put(Map<String, Integer> table, int operation, String methods) {
    for (String method : words(methods)) {
      table.put(method, operation);
    }
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }
}
