package wrench.agent.features.heap;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.ArrayList;
import java.util.List;
import wrench.agent.features.Pace;

/** Notices collections, and what they leave. */
final class CollectionWatch {
  final Canaries canaries = new Canaries();

  /** An object that was made before this reading of the nano clock has been through one. */
  long judgedUpTo = canaries.sweptUpTo();

  /** Whether that has moved since the last census. */
  boolean hasNews;

  private final List<GarbageCollectorMXBean> stopping = new ArrayList<>();
  private final List<GarbageCollectorMXBean> concurrent = new ArrayList<>();
  private final List<GarbageCollectorMXBean> pausing = new ArrayList<>();
  private final List<MemoryPoolMXBean> pools = new ArrayList<>();
  private long collections;
  private long cycles;
  private long lookedAt = judgedUpTo;

  CollectionWatch() {
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      String name = bean.getName();
      if (name.endsWith(" Cycles") || name.equals("ZGC")) {
        concurrent.add(bean);
      } else if (name.endsWith(" Pauses")) {
        pausing.add(bean);
      } else if (!name.contains("Concurrent")) {
        stopping.add(bean);
      }
    }
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      // What is in the eden space was made since the last collection.
      if (pool.getType() == MemoryType.HEAP && !pool.getName().contains("Eden")) {
        pools.add(pool);
      }
    }
    collections = count(stopping);
    cycles = count(concurrent);
    canaries.renewLoader();
  }

  /** Whether a collection has ended since the last look. It allocates nothing. */
  boolean look() {
    long now = System.nanoTime();
    long count = count(stopping);
    boolean stopped = count != collections;
    if (stopped) {
      judge(lookedAt);
    }
    collections = count;
    lookedAt = now;
    boolean swept = canaries.look();
    judge(canaries.sweptUpTo());
    long cyclesBefore = cycles;
    cycles = count(concurrent);
    return stopped || swept || cycles != cyclesBefore;
  }

  void judge(long upTo) {
    if (upTo - judgedUpTo > 0) {
      judgedUpTo = upTo;
      hasNews = true;
    }
  }

  /** A concurrent collector's count does not say which objects it has looked at. */
  void renewCanaries(long now) {
    canaries.renewLoader();
    if (isConcurrent()) {
      canaries.addPlain(now);
    }
  }

  long bytesLeft() {
    long bytes = 0;
    for (MemoryPoolMXBean pool : pools) {
      MemoryUsage usage = usageOf(pool);
      bytes += usage == null ? 0 : usage.getUsed();
    }
    return bytes;
  }

  private MemoryUsage usageOf(MemoryPoolMXBean pool) {
    try {
      return isConcurrent() ? pool.getCollectionUsage() : pool.getUsage();
    } catch (InternalError poolNotFound) {
      throw new OutOfMemoryError(); // which the JDK's native code has replaced
    }
  }

  /** A clock that runs at least while a collection stops the application. */
  long pauseClock() {
    long millis = 0;
    for (GarbageCollectorMXBean bean : pausing) {
      millis += bean.getCollectionTime();
    }
    return pausing.isEmpty() ? System.nanoTime() : millis * Pace.MILLI;
  }

  long concurrentCycles() {
    return count(concurrent);
  }

  boolean isConcurrent() {
    return stopping.isEmpty();
  }

  private static long count(List<GarbageCollectorMXBean> beans) {
    long count = 0;
    for (int i = 0; i < beans.size(); i++) {
      count += beans.get(i).getCollectionCount();
    }
    return count;
  }
}
