package wrench.agent.core;

import static wrench.agent.boot.WrenchProbe0.METHOD_IDS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import wrench.agent.boot.WrenchProbe0;
import wrench.agent.boot.WrenchProbe0Row;
import wrench.agent.hotspot.Fields;

/** The methods that one config selected, by id and by name. */
public final class Methods {
  static final int FIRST_SLOT = 10;

  private static final int PAGE = 1024;
  private static final int LAST_SLOT = WrenchProbe0.PLAIN - 16;
  private static final MethodInfo[] NONE = {};
  private static final AtomicIntegerFieldUpdater<MethodInfo> SLOT =
      AtomicIntegerFieldUpdater.newUpdater(MethodInfo.class, "slot");

  private static final AtomicIntegerFieldUpdater<MethodInfo> PLAIN_COUNTER =
      AtomicIntegerFieldUpdater.newUpdater(MethodInfo.class, "plainCounter");

  /** Ids go on across configs, so a frame that still runs old code cannot pass for a new method. */
  private static final AtomicInteger NEXT_ID = new AtomicInteger();

  // The first counters that no class with stale probes may still add to.
  private static volatile int firstFreeSlot = FIRST_SLOT;
  private static volatile int firstFreePlain;

  public final MemoryBudget budget;

  private final MethodInfo[][] pages = new MethodInfo[METHOD_IDS / PAGE][];
  private final ConcurrentHashMap<String, MethodInfo[]> byClass = new ConcurrentHashMap<>();
  private final Set<String> subclassed = ConcurrentHashMap.newKeySet();
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicInteger nextSlot = new AtomicInteger(firstFreeSlot);

  private final MethodInfo[] plain = new MethodInfo[WrenchProbe0Row.LENGTH];
  private final AtomicInteger nextPlain = new AtomicInteger(firstFreePlain);

  /** The plain counters that threads had when the last recording stopped. */
  volatile List<WrenchProbe0Row> plainRows = List.of();

  /** The budget of the recording in progress, which knows all that the agent holds. */
  volatile MemoryBudget wholeBudget;

  public Methods(long memoryBytes) {
    budget = new MemoryBudget(memoryBytes);
    budget.charge(2L * METHOD_IDS + 128 * 1024);
    wholeBudget = budget;
  }

  public MethodInfo get(int id) {
    MethodInfo[] page = pages[id / PAGE];
    return page == null ? null : page[id % PAGE];
  }

  /** The same method always gets the same entry. Returns null when there is no room for another. */
  public MethodInfo register(String className, String loader, String name, String descriptor) {
    MethodInfo fresh = null;
    while (true) {
      MethodInfo[] known = byClass.get(className);
      for (MethodInfo method : known == null ? NONE : known) {
        if (method.name.equals(name)
            && method.descriptor.equals(descriptor)
            && method.loader.equals(loader)) {
          return method;
        }
      }
      if (fresh == null && (fresh = create(className, loader, name, descriptor)) == null) {
        return null;
      }
      MethodInfo[] grown =
          known == null ? new MethodInfo[1] : Arrays.copyOf(known, known.length + 1);
      grown[grown.length - 1] = fresh;
      if (known == null
          ? byClass.putIfAbsent(className, grown) == null
          : byClass.replace(className, known, grown)) {
        if (fresh.constructor && subclassed.contains(className)) {
          checkEveryInstance(fresh);
        }
        return fresh;
      }
    }
  }

  public MethodInfo[] of(String className) {
    return byClass.getOrDefault(className, NONE);
  }

  public List<MethodInfo> all() {
    List<MethodInfo> all = new ArrayList<>();
    for (MethodInfo[] ofClass : byClass.values()) {
      all.addAll(Arrays.asList(ofClass));
    }
    return all;
  }

  /** Notes that a class with no instrumented constructor extends this one. */
  public void markSubclassed(String className) {
    if (subclassed.add(className)) {
      for (MethodInfo method : of(className)) {
        if (method.constructor) {
          checkEveryInstance(method);
        }
      }
    }
  }

  /** Makes the constructor's probe ask which class each instance has. */
  public static void checkEveryInstance(MethodInfo constructor) {
    WrenchProbe0.SUBCLASSED[constructor.id & WrenchProbe0.SUBCLASSED_MASK] = true;
  }

  /** Finds a stack frame's method. A null loader stands for any. */
  MethodInfo at(String className, String loader, String name, int line) {
    MethodInfo nearest = null;
    long least = Long.MAX_VALUE;
    for (MethodInfo method : of(className)) {
      if (method.name.equals(name) && (loader == null || method.loader.equals(loader))) {
        // Overloads differ by their lines; of two that span the line, the shorter is likelier.
        boolean spans = method.firstLine <= line && line <= method.lastLine;
        long distance = spans ? method.lastLine - method.firstLine : Integer.MAX_VALUE;
        distance = 2 * distance + (method.isSkipped() ? 1 : 0);
        if (distance < least) {
          nearest = method;
          least = distance;
        }
      }
    }
    return nearest == null || nearest.isSkipped() ? null : nearest;
  }

  boolean hasInstrumentedConstructor(String className, String loader) {
    for (MethodInfo method : of(className)) {
      if (method.constructor && !method.isSkipped() && method.loader.equals(loader)) {
        return true;
      }
    }
    return false;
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
  public void releaseCounters(boolean allRestored) {
    PlainRow.uninstallAll();
    plainRows = List.of();
    if (!allRestored) {
      firstFreeSlot = nextSlot.get();
      firstFreePlain = plainCountersInUse();
      return;
    }
    for (MethodInfo method : all()) {
      WrenchProbe0.SLOTS[method.id] = 0;
    }
    Arrays.fill(WrenchProbe0.SUBCLASSED, false);
  }

  /** Finds a sampled frame's method. Of one name in several loaders, the hot one is likeliest. */
  public MethodInfo find(String className, String name, String descriptor) {
    MethodInfo found = null;
    for (MethodInfo method : of(className)) {
      if (method.name.equals(name) && method.descriptor.equals(descriptor) && !method.isSkipped()) {
        found = found == null || method.slot != 0 ? method : found;
      }
    }
    return found;
  }

  private MethodInfo create(String className, String loader, String name, String descriptor) {
    long bytes = 220 + name.length() + descriptor.length();
    if (!wholeBudget.allows(bytes, MemoryBudget.METHODS)
        || count.incrementAndGet() > METHOD_IDS / 2) {
      return null;
    }
    budget.charge(bytes);
    int id = NEXT_ID.getAndIncrement() & (METHOD_IDS - 1);
    MethodInfo method = new MethodInfo(id, className, loader, name, descriptor);
    synchronized (pages) {
      if (pages[id / PAGE] == null) {
        pages[id / PAGE] = new MethodInfo[PAGE];
      }
      pages[id / PAGE][id % PAGE] = method;
    }
    return method;
  }
}
