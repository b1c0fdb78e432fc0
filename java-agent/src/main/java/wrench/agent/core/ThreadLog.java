package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.hotspot.AtomicCounter;

/** All that was recorded of one thread, or of many ended ones. */
public final class ThreadLog {
  static final int BYTES = 400;

  /** 0 for a log that stands for many threads. */
  public long id;

  public volatile String name;
  public int members = 1;
  public boolean virtual;

  /** False if any of its calls had no CPU clock. */
  public boolean hasCpu;

  // The thread's own clocks, or -1 where nothing read them. Written under the recording's lock.
  public long wallNanos = -1;
  public long cpuNanos = -1;

  public final OwnTable<MethodCounts> tallies = new OwnTable<>();
  public final OwnTable<Site> sites = new OwnTable<>();
  public final OwnTable<StackTotal> allocations = new OwnTable<>();
  public final OwnTable<StackTotal> allocationSites = new OwnTable<>();
  public final OwnTable<ArrayCount> arrays = new OwnTable<>();
  public final OwnTable<StackTotal> arraySites = new OwnTable<>();
  public final OwnTable<StackTotal> threadStarts = new OwnTable<>();

  // Written under the lock of the thread registry, not by the thread.
  public final OwnTable<StackTotal> samples = new OwnTable<>();
  public final OwnTable<StackTotal> allocationSamples = new OwnTable<>();

  /** The CPU time of timed probes and of rewriting, as the thread's clocks measured it. */
  public long probeNanos;

  private final Recording recording;
  private final AtomicCounter bytes = new AtomicCounter();
  private volatile ThreadLog foldedInto;

  ThreadLog(Recording recording, long id) {
    this.recording = recording;
    this.id = id;
  }

  /** The log that holds this one's figures now. */
  public ThreadLog current() {
    return foldedInto == null ? this : foldedInto;
  }

  /** A negative reading is none. */
  public void addClocks(long wall, long cpu) {
    wallNanos = wall < 0 ? wallNanos : Math.max(wallNanos, 0) + wall;
    cpuNanos = cpu < 0 ? cpuNanos : Math.max(cpuNanos, 0) + cpu;
  }

  /** The samples of time at the stack, or of allocation if there is a type. Null without room. */
  public StackTotal samplesAt(ClassInfo type, Stack stack) {
    return amount(type == null ? samples : allocationSamples, type, stack, MemoryBudget.METHODS);
  }

  boolean reserve(long more, int percent) {
    if (!recording.budget.reserve(more, percent)) {
      return false;
    }
    bytes.add(more);
    return true;
  }

  void charge(long more) {
    recording.budget.charge(more);
    bytes.add(more);
  }

  /** Null if there is no room for it. */
  MethodCounts tally(MethodInfo method, int percent) {
    MethodCounts tally = tallies.get(method.id);
    if (tally == null && reserve(MethodCounts.BYTES, percent)) {
      tally = new MethodCounts(method, recording.timing(method));
      tallies.add(tally);
    }
    return tally;
  }

  /** The stack's site, else its method's overflow site, else null. */
  Site site(Stack stack, int overflowPercent) {
    Site site = siteWithin(stack, MemoryBudget.STACKS);
    return site != null
        ? site
        : siteWithin(recording.stacks.overflow(stack.frame.method), overflowPercent);
  }

  /** The amount at the stack, else at its method's overflow, else null. */
  StackTotal amount(OwnTable<StackTotal> table, ClassInfo type, Stack stack, int overflowPercent) {
    if (stack == null) {
      return amountWithin(table, type, null, overflowPercent);
    }
    StackTotal amount = amountWithin(table, type, stack, MemoryBudget.STACKS);
    if (amount != null) {
      return amount;
    }
    Stack overflow = recording.stacks.overflow(stack.innermostMethod());
    return amountWithin(table, type, overflow, overflowPercent);
  }

  /**
   * Moves every figure into the group, or, if the heap is full, none. Freeing this log first always
   * leaves room for them in the budget.
   */
  void foldInto(ThreadLog group) {
    if (foldedInto != null || group == this) {
      return;
    }
    charge(-bytes.get());
    List<LogEntry> pairs = new ArrayList<>();
    for (MethodCounts tally : tallies.list()) {
      pairs.add(group.tally(tally.method, MemoryBudget.ALWAYS));
      pairs.add(tally);
    }
    for (Site site : sites.list()) {
      pairs.add(group.site(site.stack, MemoryBudget.ALWAYS));
      pairs.add(site);
    }
    for (ArrayCount made : arrays.list()) {
      pairs.add(group.sumsFor(made));
      pairs.add(made);
    }
    pair(arraySites, group, group.arraySites, pairs);
    pair(threadStarts, group, group.threadStarts, pairs);
    pair(allocations, group, group.allocations, pairs);
    pair(allocationSites, group, group.allocationSites, pairs);
    pair(samples, group, group.samples, pairs);
    pair(allocationSamples, group, group.allocationSamples, pairs);
    for (int i = 0; i < pairs.size(); i += 2) {
      pairs.get(i).add(pairs.get(i + 1));
    }
    tallies.clear();
    sites.clear();
    allocations.clear();
    allocationSites.clear();
    arrays.clear();
    arraySites.clear();
    threadStarts.clear();
    samples.clear();
    allocationSamples.clear();
    group.members += members;
    group.virtual &= virtual;
    group.hasCpu &= hasCpu;
    group.probeNanos += probeNanos;
    group.addClocks(wallNanos, cpuNanos);
    foldedInto = group;
  }

  private static void pair(
      OwnTable<StackTotal> from, ThreadLog group, OwnTable<StackTotal> to, List<LogEntry> pairs) {
    for (StackTotal amount : from.list()) {
      pairs.add(group.amount(to, amount.type, amount.stack, MemoryBudget.ALWAYS));
      pairs.add(amount);
    }
  }

  private ArrayCount sumsFor(ArrayCount made) {
    if (arrays.get(made.key) == null) {
      arrays.add(ArrayCount.sums(made.key, made.type, made.line));
      charge(ArrayCount.BYTES);
    }
    return arrays.get(made.key);
  }

  private Site siteWithin(Stack stack, int percent) {
    Site site = sites.get(stack.id);
    if (site == null && reserve(Site.BYTES, percent)) {
      site = new Site(stack);
      sites.add(site);
    }
    return site;
  }

  private StackTotal amountWithin(
      OwnTable<StackTotal> table, ClassInfo type, Stack stack, int percent) {
    StackTotal amount = table.get(StackTotal.key(type, stack));
    if (amount == null && reserve(StackTotal.BYTES, percent)) {
      amount = new StackTotal(type, stack);
      table.add(amount);
    }
    return amount;
  }
}
