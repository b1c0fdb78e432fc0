package wrench.agent.core;

import static wrench.agent.boot.WrenchProbe0.METHOD_IDS;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The methods that one config selected, by id and by name. */
public final class Methods {
  private static final int PAGE = 1024;
  private static final MethodInfo[] NONE = {};

  /** Ids go on across configs, so a frame that still runs old code cannot pass for a new method. */
  private static final AtomicInteger NEXT_ID = new AtomicInteger();

  public final MemoryBudget budget;
  public final CounterSlots counters = new CounterSlots();

  private final MethodInfo[][] pages = new MethodInfo[METHOD_IDS / PAGE][];
  private final ConcurrentHashMap<String, MethodInfo[]> byClass = new ConcurrentHashMap<>();
  private final Set<String> subclassed = ConcurrentHashMap.newKeySet();
  private final AtomicInteger count = new AtomicInteger();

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
          CounterSlots.checkEveryInstance(fresh);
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
          CounterSlots.checkEveryInstance(method);
        }
      }
    }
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
