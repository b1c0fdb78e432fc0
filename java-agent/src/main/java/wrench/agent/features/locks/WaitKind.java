package wrench.agent.features.locks;

import java.util.Set;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import wrench.agent.hotspot.ClassNames;

/** What a waiting thread is waiting for, in the terms of the program's author. */
public final class WaitKind {
  static final String MONITOR = "monitor";
  static final String LOCK = "lock";
  public static final String IDLE = "idle";

  private static final String CONCURRENT = "java.util.concurrent.";
  private static final String LOCKS = CONCURRENT + "locks.";
  private static final Set<String> SYNCHRONIZERS =
      Set.of("Semaphore", "CountDownLatch", "CyclicBarrier", "Phaser", "Exchanger");
  private static final Set<String> BETWEEN_TASKS =
      Set.of("getTask", "awaitWork", "processWorkerExit");

  /** As the tables name it; null for a wait that is of no interest, such as a join or a timer's. */
  public final String kind;

  public final String lock;

  /** Whether the thread was running wrench's code. */
  final boolean insideAgent;

  /** A stack, innermost frame first. */
  public interface Frames {
    int size();

    String className(int frame);

    String methodName(int frame);
  }

  private WaitKind(String kind, String lock, Frames frames) {
    this.kind = kind;
    this.lock = lock;
    boolean inside = false;
    for (int i = 0; i < frames.size() && !inside; i++) {
      inside = ClassNames.isAgent(frames.className(i));
    }
    insideAgent = inside;
  }

  public static WaitKind toEnter(String monitorClass, Frames frames) {
    // The JVM locks an int[] of its own while it links a class.
    boolean linking =
        monitorClass.equals("[I") && frames.size() > 0 && ClassNames.isJdk(frames.className(0));
    return new WaitKind(linking ? null : MONITOR, monitorClass, frames);
  }

  /** For a thread that is parked on, or in {@code wait} of, an object of the class. */
  public static WaitKind on(String blockerClass, boolean owned, Frames frames) {
    String named = null;
    String kind = null;
    boolean inPool = false;
    boolean scheduled = false;
    int caller = 0;
    for (; caller < frames.size() && carriesOutWaits(frames.className(caller)); caller++) {
      String type = frames.className(caller);
      String method = frames.methodName(caller);
      String outer = outerClass(type);
      if (type.equals("java.lang.Object") && method.startsWith("wait")) {
        named = blockerClass;
        kind = "condition";
      } else if (type.endsWith("$ConditionObject")) {
        named = LOCKS + "Condition";
        kind = "condition";
      } else if (SYNCHRONIZERS.contains(outer.substring(outer.lastIndexOf('.') + 1))) {
        named = outer;
        kind = "synchronizer";
      } else if (outer.endsWith("Queue") || outer.endsWith("Deque")) {
        named = outer;
        kind = method.startsWith("take") || method.startsWith("poll") ? IDLE : "condition";
      }
      scheduled |= type.endsWith("$DelayedWorkQueue") || outer.endsWith(".DelayQueue");
      inPool |= BETWEEN_TASKS.contains(method);
    }
    if (ClassNames.isJdkLock(blockerClass) || (owned && kind == null)) {
      boolean ownName = named == null || named.startsWith(LOCKS);
      return new WaitKind(inPool ? null : LOCK, ownName ? outerClass(blockerClass) : named, frames);
    }
    if (inPool && !scheduled) {
      return new WaitKind(IDLE, named == null ? outerClass(blockerClass) : named, frames);
    }
    boolean byJdk = caller == frames.size() || ClassNames.isJdk(frames.className(caller));
    return new WaitKind(scheduled || byJdk ? null : kind, named, frames);
  }

  boolean competes() {
    return MONITOR.equals(kind) || LOCK.equals(kind);
  }

  /** Whether the stack of a thread that is parked on the object could be worth a look. */
  static boolean mayMatter(Object blocker) {
    String type = blocker.getClass().getName();
    return blocker instanceof AbstractOwnableSynchronizer
        || (type.startsWith(CONCURRENT) && !type.contains("Future") && !type.contains("Task"));
  }

  private static boolean carriesOutWaits(String type) {
    return type.startsWith(CONCURRENT)
        || type.startsWith("jdk.internal.")
        || type.startsWith("java.lang.VirtualThread")
        || type.startsWith("java.lang.System$")
        || type.equals("java.lang.Object");
  }

  private static String outerClass(String type) {
    int nested = type.indexOf('$');
    return nested <= 0 ? type : type.substring(0, nested);
  }
}
