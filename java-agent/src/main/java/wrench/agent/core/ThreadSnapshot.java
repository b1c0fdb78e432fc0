package wrench.agent.core;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.ThreadMeters;

/**
 * A thread's figures at one moment, with its inline counters and the time so far of its running
 * calls. Taking it changes nothing that the thread uses.
 */
public final class ThreadSnapshot {
  public final ThreadLog log;
  public final List<SlowCall> running = new ArrayList<>();

  private final long[] row;
  private final Map<MethodInfo, Long> plainCalls;
  private final Map<MethodCounts, MethodCounts> openTallies = new IdentityHashMap<>();
  private final Map<Site, Site> openSites = new IdentityHashMap<>();

  /** Of a log that no thread writes. */
  ThreadSnapshot(ThreadLog log) {
    this.log = log;
    this.row = new long[0];
    this.plainCalls = Map.of();
  }

  ThreadSnapshot(ThreadState state, Map<MethodInfo, Long> plainCalls, long now) {
    log = state.log;
    log.name = nameOf(state.thread);
    row = state.row;
    this.plainCalls = plainCalls;
    if (state.timer != null && state.thread.isAlive()) {
      captureOpenCalls(state, state.exitingSince == 0 ? now : state.exitingSince);
    }
  }

  public static String nameOf(Thread thread) {
    String name = thread.getName();
    return name.isEmpty() && ThreadMeters.isVirtual(thread)
        ? "virtual-" + Fields.idOf(thread)
        : name;
  }

  /**
   * No handler may cover {@code super(...)}, so a constructor that it throws through shows only as
   * a call that never finished and is not on the stack. Of a thread that is running, only what is
   * certain counts: calls begun before the look at its stack, and still unfinished after it.
   */
  static void findAbortedConstructors(ThreadState state) {
    Map<MethodCounts, Long> callsBefore = new IdentityHashMap<>(0);
    for (MethodCounts tally : state.log.tallies.list()) {
      if (tally.method.mayAbort && CounterRow.unfinished(state.row, tally) > tally.aborted) {
        callsBefore.put(tally, CounterRow.calls(state.row, tally));
      }
    }
    if (callsBefore.isEmpty()) {
      return;
    }
    StackTraceElement[] stack = state.thread.getStackTrace();
    if (stack.length == 0 || stack.length == Walker.JVM_DEPTH_LIMIT) {
      return;
    }
    for (Map.Entry<MethodCounts, Long> before : callsBefore.entrySet()) {
      MethodCounts tally = before.getKey();
      long aborted = CounterRow.unfinished(state.row, tally);
      Fields.UNSAFE.fullFence();
      aborted -= CounterRow.calls(state.row, tally) - before.getValue();
      for (StackTraceElement frame : stack) {
        if (frame.getMethodName().equals("<init>")
            && frame.getClassName().equals(tally.method.className)) {
          aborted--;
        }
      }
      tally.aborted = Math.max(tally.aborted, aborted);
    }
  }

  public List<MethodCounts> tallies() {
    List<MethodCounts> tallies = log.tallies.list();
    Map<MethodInfo, Long> plainLeft = new IdentityHashMap<>(plainCalls);
    for (int i = 0; i < tallies.size(); i++) {
      MethodCounts live = tallies.get(i);
      MethodCounts copy = new MethodCounts(live.method, live.timing);
      copy.add(live);
      Long plain = plainLeft.remove(live.method);
      copy.calls = CounterRow.calls(row, live) + (plain == null ? 0 : plain);
      copy.thrown += live.aborted;
      MethodCounts open = openTallies.get(live);
      if (open != null && open.wallNanos > copy.wallNanos) {
        copy.wallNanos = open.wallNanos;
        copy.cpuNanos = open.cpuNanos;
      }
      tallies.set(i, copy);
    }
    for (Map.Entry<MethodInfo, Long> plain : plainLeft.entrySet()) {
      MethodCounts tally = new MethodCounts(plain.getKey(), null);
      tally.calls = plain.getValue();
      tallies.add(tally);
    }
    return tallies;
  }

  public List<Site> sites() {
    List<Site> sites = log.sites.list();
    for (int i = 0; i < sites.size() && !openSites.isEmpty(); i++) {
      sites.set(i, openSites.getOrDefault(sites.get(i), sites.get(i)));
    }
    return sites;
  }

  /** Instances of each class. */
  public Map<ClassInfo, Long> allocations() {
    Map<ClassInfo, Long> counts = new IdentityHashMap<>();
    for (StackTotal amount : log.allocations.list()) {
      counts.put(amount.type, amount.count);
    }
    for (MethodCounts tally : log.tallies.list()) {
      long made = CounterRow.made(row, tally);
      if (made > 0) {
        counts.put(tally.method.ownClass, counts.getOrDefault(tally.method.ownClass, 0L) + made);
      }
    }
    return counts;
  }

  private void captureOpenCalls(ThreadState state, long now) {
    Stopwatch watch = state.timer.watch;
    Call[] calls = state.timer.calls;
    int depth = Math.min(state.timer.depth, calls.length);
    while (depth > 0 && calls[depth - 1] != null && hasAborted(calls[depth - 1])) {
      depth--;
    }
    if (depth == 0) {
      return;
    }
    Stopwatch.Stretch stretch = new Stopwatch.Stretch();
    long reading = log.hasCpu ? ThreadMeters.cpuNanos(state.id) : -1;
    watch.measure(stretch, now, reading);
    long wallNow = watch.wall + stretch.wall;
    long cpuNow = watch.cpu + stretch.cpu;

    for (int i = 0; i < state.timer.depth && i < calls.length; i++) {
      Call call = calls[i];
      Site live = call == null ? null : call.site;
      if (live == null || i >= depth) {
        return;
      }
      MethodCounts liveTally = call.tally;
      MethodCounts tally = new MethodCounts(liveTally.method, null);
      tally.add(liveTally);
      Site site = openSites.get(live);
      if (site == null) {
        site = new Site(live.stack);
        site.add(live);
      }
      long enteredAt = call.enteredAt;
      long wall = wallNow - call.wallAtEntry;
      long cpu = cpuNow - call.cpuAtEntry;
      Fields.UNSAFE.fullFence();
      // If it ended meanwhile, the copies above may hold its time already.
      if (call.site != live || call.enteredAt != enteredAt || enteredAt > now) {
        return;
      }
      if (call.outermostOfMethod) {
        tally.wallNanos += wall;
        tally.cpuNanos += cpu;

        openTallies.put(liveTally, tally);
        running.add(
            new SlowCall(log, live.stack, enteredAt, now, wall, log.hasCpu ? cpu : -1, false));
      }
      if (call.outermostOfSite) {
        site.wallNanos += wall;
        site.cpuNanos += cpu;
      }
      if (i == depth - 1) {
        site.addStretch(stretch);
      }
      openSites.put(live, site);
    }
  }

  private boolean hasAborted(Call call) {
    MethodCounts tally = call.tally;
    return tally != null && tally.aborted > 0 && CounterRow.unfinished(row, tally) <= tally.aborted;
  }
}
