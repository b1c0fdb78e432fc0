package wrench.agent.core;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import wrench.agent.boot.WrenchProbe0;
import wrench.agent.boot.WrenchProbe0Row;
import wrench.agent.hotspot.Fields;

/** Gives one config's methods their places among each thread's counters, and tells the probes. */
public final class CounterSlots {
  static final int FIRST_SLOT = 10;

  private static final int LAST_SLOT = WrenchProbe0.PLAIN - 16;
  private static final AtomicIntegerFieldUpdater<MethodInfo> SLOT =
      AtomicIntegerFieldUpdater.newUpdater(MethodInfo.class, "slot");

  private static final AtomicIntegerFieldUpdater<MethodInfo> PLAIN_COUNTER =
      AtomicIntegerFieldUpdater.newUpdater(MethodInfo.class, "plainCounter");

  // The first counters that no class with stale probes may still add to.
  private static volatile int firstFreeSlot = FIRST_SLOT;
  private static volatile int firstFreePlain;

  private final AtomicInteger nextSlot = new AtomicInteger(firstFreeSlot);

  private final MethodInfo[] plain = new MethodInfo[WrenchProbe0Row.LENGTH];
  private final AtomicInteger nextPlain = new AtomicInteger(firstFreePlain);

  /** The plain counters that threads had when the last recording stopped. */
  volatile List<WrenchProbe0Row> plainRows = List.of();

  CounterSlots() {}

  /** Makes the constructor's probe ask which class each instance has. */
  public static void checkEveryInstance(MethodInfo constructor) {
    WrenchProbe0.SUBCLASSED[constructor.id & WrenchProbe0.SUBCLASSED_MASK] = true;
  }

  void assignSlot(MethodInfo method) {
    if (method.slot == 0 && nextSlot.get() < LAST_SLOT) {
      int slot = nextSlot.getAndAdd(method.constructor ? 4 : 2);
      if (slot < LAST_SLOT && SLOT.compareAndSet(method, 0, slot)) {
        WrenchProbe0.SLOTS[method.id] = (char) slot;
      }
    }
  }

  int slotsInUse() {
    return nextSlot.get();
  }

  /**
   * Makes the method's probe a bare counter for good, and says whether it could. Constructors keep
   * their walks, which give the allocation sites.
   */
  boolean countPlainly(MethodInfo method) {
    if (method.plainCounter < 0
        && method.slot != 0
        && !method.constructor
        && !method.ofJdk
        && nextPlain.get() < plain.length) {
      int counter = nextPlain.getAndIncrement();
      if (counter < plain.length && PLAIN_COUNTER.compareAndSet(method, -1, counter)) {
        plain[counter] = method;
        Fields.UNSAFE.storeFence();
        WrenchProbe0.SLOTS[method.id] = (char) (WrenchProbe0.PLAIN + counter);
      }
    }
    return method.plainCounter >= 0;
  }

  int plainCountersInUse() {
    return Math.min(nextPlain.get(), plain.length);
  }

  int plainMethods() {
    return plainCountersInUse() - firstFreePlain;
  }

  /** Null for a counter of an earlier config's. */
  MethodInfo countedPlainlyAt(int counter) {
    return plain[counter];
  }

  /**
   * Restoring a class discards the code that had its counters built in. If one was not restored,
   * later configs must keep away from them.
   */
  public void release(List<MethodInfo> methods, boolean allRestored) {
    PlainRow.uninstallAll();
    plainRows = List.of();
    if (!allRestored) {
      firstFreeSlot = nextSlot.get();
      firstFreePlain = plainCountersInUse();
      return;
    }
    for (MethodInfo method : methods) {
      WrenchProbe0.SLOTS[method.id] = 0;
    }
    Arrays.fill(WrenchProbe0.SUBCLASSED, false);
  }
}
