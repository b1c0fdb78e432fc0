package wrench.agent.runtime;

import java.util.ArrayList;
import java.util.List;

/** All that was recorded of one thread, or of many ended ones. */
public final class ThreadLog {
  static final int BYTES = 320;

  /** 0 for a log that stands for many threads. */
  public long id;

  public volatile String name;
  public int members = 1;
  public boolean virtual;

  /** False if any of its calls had no CPU clock. */
  public boolean hasCpu;

  /** The thread's CPU time in the recording, as last sampled, or -1. */
  public volatile long cpuNanos = -1;

  public final OwnTable<Tally> tallies = new OwnTable<>();
  public final OwnTable<Site> sites = new OwnTable<>();
  public final OwnTable<Amount> allocations = new OwnTable<>();
  public final OwnTable<Amount> allocationSites = new OwnTable<>();

  // Written under the lock of the thread registry, not by the thread.
  public final OwnTable<Amount> samples = new OwnTable<>();
  public final OwnTable<Amount> allocationSamples = new OwnTable<>();

  /** Probe time that was kept out of the measured times. */
  public long removedNanos;

  private final Recording recording;
  private final Counter bytes = new Counter();
  private volatile ThreadLog foldedInto;

  ThreadLog(Recording recording, long id) {
    this.recording = recording;
    this.id = id;
  }

  /** The log that holds this one's figures now. */
  public ThreadLog current() {
    return foldedInto == null ? this : foldedInto;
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
  Tally tally(MethodInfo method, int percent) {
    Tally tally = tallies.get(method.id);
    if (tally == null && reserve(Tally.BYTES, percent)) {
      tally = new Tally(method, recording.timing(method));
      tallies.add(tally);
    }
    return tally;
  }

  /** The stack's site, else its method's overflow site, else null. */
  Site site(Stack stack, int overflowPercent) {
    Site site = siteWithin(stack, Budget.STACKS);
    return site != null
        ? site
        : siteWithin(recording.stacks.overflow(stack.frame.method), overflowPercent);
  }

  /** The amount at the stack, else at its method's overflow, else null. */
  Amount amount(OwnTable<Amount> table, ClassInfo type, Stack stack, int overflowPercent) {
    if (stack == null) {
      return amountWithin(table, type, null, overflowPercent);
    }
    Amount amount = amountWithin(table, type, stack, Budget.STACKS);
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
    List<Figures> pairs = new ArrayList<>();
    for (Tally tally : tallies.list()) {
      pairs.add(group.tally(tally.method, Budget.ALWAYS));
      pairs.add(tally);
    }
    for (Site site : sites.list()) {
      pairs.add(group.site(site.stack, Budget.ALWAYS));
      pairs.add(site);
    }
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
    samples.clear();
    allocationSamples.clear();
    group.members += members;
    group.virtual &= virtual;
    group.hasCpu &= hasCpu;
    group.removedNanos += removedNanos;
    group.cpuNanos = cpuNanos < 0 || group.cpuNanos < 0 ? -1 : group.cpuNanos + cpuNanos;
    foldedInto = group;
  }

  private static void pair(
      OwnTable<Amount> from, ThreadLog group, OwnTable<Amount> to, List<Figures> pairs) {
    for (Amount amount : from.list()) {
      pairs.add(group.amount(to, amount.type, amount.stack, Budget.ALWAYS));
      pairs.add(amount);
    }
  }

  private Site siteWithin(Stack stack, int percent) {
    Site site = sites.get(stack.id);
    if (site == null && reserve(Site.BYTES, percent)) {
      site = new Site(stack);
      sites.add(site);
    }
    return site;
  }

  private Amount amountWithin(OwnTable<Amount> table, ClassInfo type, Stack stack, int percent) {
    Amount amount = table.get(Amount.key(type, stack));
    if (amount == null && reserve(Amount.BYTES, percent)) {
      amount = new Amount(type, stack);
      table.add(amount);
    }
    return amount;
  }
}
