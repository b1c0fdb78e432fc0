package wrench.agent.features.heap;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.Stack;
import wrench.agent.features.SampledObject;
import wrench.agent.features.SampledObjects;

/**
 * Enters the sampled objects in the censuses that they lived through, and keeps their number
 * bounded. An object's name comes up to a batch late. The caller holds the objects' monitor.
 */
final class SampleCounter {
  private static final int MOST_OF_AN_AGE = 4096;
  private static final int PART_OF_MEMORY = 16;

  private final SampledObjects objects;
  private final SurvivorLog log;
  private final MemoryBudget budget;
  private final long mostOfAnAge;
  private int charged;

  SampleCounter(SampledObjects objects, SurvivorLog log, MemoryBudget budget) {
    this.objects = objects;
    this.log = log;
    this.budget = budget;
    mostOfAnAge =
        Math.min(MOST_OF_AN_AGE, budget.limit / PART_OF_MEMORY / SampledObjects.BYTES_EACH);
  }

  /** Counts what has been named, and forgets what no census needs any more. */
  void settle() {
    Census last = log.last();
    List<SampledObject> all = objects.all;
    for (int i = 0; i < all.size() && last != null; i++) {
      SampledObject object = all.get(i);
      if (object.stack != null && object.countedUpTo != last.number) {
        count(object);
      }
    }
    int kept = 0;
    for (int i = 0; i < all.size(); i++) {
      SampledObject object = all.get(i);
      if (object.named && object.stack == null) {
        objects.letGo(object, object.madeAt);
      }
      if (object.isHeld() || (!object.named && isInAnyCensus(object))) {
        all.set(kept++, object);
      }
    }
    while (all.size() > kept) {
      all.remove(all.size() - 1);
    }
    budget.charge((long) SampledObjects.BYTES_EACH * (kept - charged));
    charged = kept;
    for (Census census : log.censuses) {
      census.complete |= objects.hasSource() && census.judgedUpTo - objects.namedUntil <= 0;
    }
  }

  /** Survivors and new objects each have their own limit, so garbage costs survivors nothing. */
  void thin(long judgedUpTo) {
    if (objects.all.size() <= mostOfAnAge) {
      return;
    }
    List<SampledObject> survivors = new ArrayList<>();
    List<SampledObject> fresh = new ArrayList<>();
    for (SampledObject object : objects.all) {
      if (object.isHeld()) {
        (object.madeAt - judgedUpTo < 0 ? survivors : fresh).add(object);
      }
    }
    thin(survivors);
    thin(fresh);
  }

  /** The bytes that the survivors stand for, of those made between two moments. */
  double bytesMadeBetween(long from, long to) {
    double bytes = 0;
    for (SampledObject object : objects.all) {
      boolean between = object.madeAt - from >= 0 && object.madeAt - to < 0;
      bytes += object.isHeld() && between ? object.weight : 0;
    }
    return bytes;
  }

  /** Light samples of one stack pool their weight in fewer, so that its sum hardly changes. */
  private void thin(List<SampledObject> held) {
    if (held.size() <= mostOfAnAge) {
      return;
    }
    double[] weights = new double[held.size()];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = held.get(i).weight;
    }
    Arrays.sort(weights);
    double least = 2 * weights[weights.length / 2];
    Map<Stack, double[]> pooled = new IdentityHashMap<>();
    for (SampledObject object : held) {
      if (object.weight < least) {
        // The clock's last digits are a fair start for a stack that has a single sample.
        pooled.putIfAbsent(
            object.stack, new double[] {least * Math.floorMod(object.madeAt, 997) / 997});
        double[] pool = pooled.get(object.stack);
        pool[0] += object.weight;
        if (pool[0] >= least) {
          pool[0] -= least;
          object.weight = least;
        } else {
          objects.letGo(object, object.madeAt);
        }
      }
    }
  }

  private void count(SampledObject object) {
    SurvivorLog.Site site = null;
    List<Census> censuses = log.censuses;
    for (int i = censuses.size() - 1; i >= 0 && censuses.get(i).number > object.countedUpTo; i--) {
      if (livedThrough(object, censuses.get(i))) {
        site = site != null ? site : log.site(object.type, object.stack, object.route);
        site.add(censuses.get(i), object.weight, object.size);
        if (censuses.get(i).whole) {
          site.addAge(
              censuses.get(i), log.quarterOf(object.madeAt, censuses.get(i)), object.weight);
        }
      }
    }
    object.countedUpTo = log.last().number;
  }

  private boolean isInAnyCensus(SampledObject object) {
    for (int i = log.censuses.size() - 1; i >= 0; i--) {
      if (livedThrough(object, log.censuses.get(i))) {
        return true;
      }
    }
    return false;
  }

  private static boolean livedThrough(SampledObject object, Census census) {
    return object.madeAt - census.judgedUpTo < 0
        && (object.isHeld() || census.at - object.diedAt < 0);
  }
}
