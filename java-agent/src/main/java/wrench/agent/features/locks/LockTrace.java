package wrench.agent.features.locks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import wrench.agent.core.EndedThreads;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Recording;

/** All that the lock probes gather in one window. Probes take no lock to reach it. */
public final class LockTrace {
  private static final int CACHE_MASK = 1023;
  private static final int MOST_ENDED_APART = 2000;
  private static final long RENEW_NANOS = 1_000_000_000;

  public final LockObjects objects;

  final Recording recording;

  private final TracedThread[] cache = new TracedThread[CACHE_MASK + 1];
  private final Map<Long, TracedThread> threads = new ConcurrentSkipListMap<>();
  private final Map<String, LockSite> sites = new ConcurrentSkipListMap<>();
  private final List<LockUse> ended = new ArrayList<>();
  private final Map<List<Object>, LockUse> folded = new LinkedHashMap<>();
  private final int mostEnded;
  private volatile Throwable fault;
  private volatile boolean sitesLost;
  private long renewedAt = System.nanoTime();

  public LockTrace(Recording recording) {
    this.recording = recording;
    objects = new LockObjects(recording.budget);
    mostEnded = (int) Math.min(MOST_ENDED_APART, recording.budget.limit / 64 / LockUse.BYTES);
    // The first use of the map links method handles, which a probe must not wait for.
    for (long id = 0; id < 32; id++) {
      threads.put(id, new TracedThread(this, Thread.currentThread(), false));
    }
    for (long id = 0; id < 32; id++) {
      threads.remove(id);
    }
  }

  /** Retires ended threads, and lets each site follow some more objects. */
  public void tidy() {
    for (TracedThread thread : threads.values()) {
      if (!thread.thread.isAlive()) {
        threads.remove(thread.id);
        if (cached(thread.id) == thread) {
          cache[(int) thread.id & CACHE_MASK] = null;
        }
        recording.budget.charge(-thread.bytes);
        for (LockUse use : thread.snapshot(System.nanoTime())) {
          retire(use);
        }
      }
    }
    if (System.nanoTime() - renewedAt > RENEW_NANOS) {
      renewedAt = System.nanoTime();
      for (LockSite site : sites.values()) {
        site.newObjects = Math.max(site.newObjects - LockSite.MOST_NEW_OBJECTS / 8, 0);
      }
    }
  }

  public List<LockUse> uses(long now) {
    tidy();
    List<LockUse> all = new ArrayList<>(ended);
    all.addAll(folded.values());
    for (TracedThread thread : threads.values()) {
      all.addAll(thread.snapshot(now));
    }
    for (LockSite site : sites.values()) {
      if (site.spilled.get() > 0) {
        LockUse spilled = new LockUse(site, EndedThreads.OTHERS, now);
        spilled.acquired = site.spilled.get();
        spilled.holdsUnknown = true;
        all.add(spilled);
      }
    }
    return all;
  }

  /** Lets go of the threads, and so of the monitors that they hold. */
  public void forgetThreads() {
    threads.clear();
    Arrays.fill(cache, null);
  }

  public void reportLimits() {
    if (fault != null) {
      recording.notes.error("a lock probe", fault);
    }
    if (sitesLost) {
      recording.notes.warn(
          "memory", "The agent's memory ran out, so some locking is not counted. Raise `memory`.");
    }
    if (objects.overflowed) {
      recording.notes.note(
          "lock-objects",
          "There were too many lock objects to follow each one, so a finding about their order or"
              + " their guards may be missing. Counts and times are unaffected.");
    }
  }

  /** Null unless the thread is the last of its neighbours to have used a probe. */
  TracedThread cached(long id) {
    TracedThread thread = cache[(int) id & CACHE_MASK];
    return thread != null && thread.id == id ? thread : null;
  }

  /** The caller is suspended. */
  TracedThread current(long id) {
    TracedThread thread = threads.get(id);
    if (thread == null) {
      thread = new TracedThread(this, Thread.currentThread(), hasRoom(TracedThread.BYTES));
      if (!thread.admitted) {
        return thread;
      }
      thread.charge(TracedThread.BYTES);
      threads.put(id, thread);
    }
    cache[(int) id & CACHE_MASK] = thread;
    return thread;
  }

  /** Null for a method of an earlier config, or if there is no room. The caller is suspended. */
  LockSite site(int methodId, LockForm form, Class<?> type) {
    MethodInfo method = recording.methods.get(methodId);
    String lock = LockSite.nameOf(type);
    String key = LockUses.key(methodId, form) + " " + lock;
    if (method != null && !sites.containsKey(key)) {
      if (recording.budget.reserve(LockSite.BYTES, MemoryBudget.METHODS)) {
        sites.putIfAbsent(key, new LockSite(method, lock, form));
      } else {
        sitesLost = true;
      }
    }
    return sites.get(key);
  }

  boolean hasRoom(int bytes) {
    return recording.budget.allows(bytes, MemoryBudget.THREADS);
  }

  void failed(Throwable thrown) {
    fault = fault == null ? thrown : fault;
  }

  private void retire(LockUse use) {
    if (ended.size() < mostEnded) {
      ended.add(use);
      recording.budget.charge(LockUse.BYTES);
      return;
    }
    String name = EndedThreads.pattern(use.threadName);
    if (folded.size() >= mostEnded && !folded.containsKey(List.of(name, use.site))) {
      name = EndedThreads.OTHERS;
    }
    LockUse group = folded.putIfAbsent(List.of(name, use.site), use);
    if (group == null) {
      use.threadName = name;
      recording.budget.charge(2 * LockUse.BYTES);
    } else {
      group.add(use);
    }
  }
}
