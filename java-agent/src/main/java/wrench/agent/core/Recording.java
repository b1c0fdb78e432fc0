package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import wrench.agent.boot.WrenchProbe0;
import wrench.agent.hotspot.AtomicCounter;
import wrench.agent.hotspot.Fields;

/** Everything that the probes and samples gather in one window of time. */
public final class Recording {
  private static final long SPARE_HEAP_NANOS = 500_000_000;

  public final Methods methods;
  public final Classes classes;
  public final Notes notes;
  public final MemoryBudget budget;
  public final Stacks stacks;
  public final TimingPolicy policy;
  public final LiveThreads threads;

  /** Orders the agent's own threads as they fold logs, add samples and write. No probe takes it. */
  public final ReentrantLock lock = new ReentrantLock();

  /** Readings of the nano clock and of the calendar at the start. */
  public long startedAt;

  public long startedMillis;

  final long backtraceChunkBytes;
  final AtomicCounter ownAllocatedBytes = new AtomicCounter();
  final AtomicCounter plainRows = new AtomicCounter();
  volatile boolean stopped;
  volatile boolean stackWasFull;

  private final EndedThreads ended = new EndedThreads(this);
  private final SharedTable<MethodTiming> timings;
  private volatile boolean heapWasFull;
  private volatile long heapFullAt;
  private volatile Throwable probeFault;
  private long stoppedAt;
  private List<ThreadSnapshot> liveAtStop;

  public Recording(
      Methods methods, Classes classes, Notes notes, TimingPolicy.Timed timed, int stackDepth) {
    this.methods = methods;
    this.classes = classes;
    this.notes = notes;
    budget = new MemoryBudget(methods.budget);
    stacks = new Stacks(methods, budget, stackDepth);
    policy = new TimingPolicy(timed, methods.counters);
    threads = new LiveThreads(this);
    timings = new SharedTable<>(budget.limit / 8192, budget);
    backtraceChunkBytes = Backtrace.chunkBytes(classes);
    markStart();
  }

  public void start() {
    for (MethodInfo method : methods.all()) {
      method.spilledCalls.add(-method.spilledCalls.get());
      method.spilledThrown.add(-method.spilledThrown.get());
    }
    for (ClassInfo type : classes.all()) {
      type.spilled.add(-type.spilled.get());
    }
    methods.wholeBudget = budget;
    if (policy.timed == TimingPolicy.Timed.AFFORDABLE || policy.timed == TimingPolicy.Timed.NONE) {
      PlainRow.carryInto(this);
    }
    markStart();
    SlowPath.activate(this);
  }

  /** Ends the window. Calls that are running keep their time so far. */
  public void stop() {
    lock.lock();
    try {
      try {
        retireEndedThreads();
        findAbortedConstructors();
      } finally {
        SlowPath.activate(null);
        stoppedAt = System.nanoTime();
        stopped = true;
        CounterRow.uninstallAll();
        liveAtStop = captureLive(stoppedAt);
        PlainRow.handOn(this);
      }
    } finally {
      lock.unlock();
    }
  }

  public boolean isStopped() {
    return stopped;
  }

  public long elapsedNanos() {
    return (stopped ? stoppedAt : System.nanoTime()) - startedAt;
  }

  /** Every thread's figures. The caller holds the lock for as long as it reads them. */
  public List<ThreadSnapshot> snapshot() {
    List<ThreadSnapshot> all = new ArrayList<>();
    if (liveAtStop == null) {
      retireEndedThreads();
      findAbortedConstructors();
    }
    all.addAll(liveAtStop == null ? captureLive(startedAt + elapsedNanos()) : liveAtStop);
    for (ThreadLog log : ended.list()) {
      all.add(new ThreadSnapshot(log));
    }
    ThreadLog spilled = spilled();
    if (spilled != null) {
      all.add(new ThreadSnapshot(spilled));
    }
    if (heapWasFull) {
      notes.warnOfFullHeap();
    }
    if (stackWasFull || WrenchProbe0.stranded > 0) {
      notes.note(
          "stack-overflow",
          "A stack overflowed. Calls are counted exactly, but `thrown` may lack the innermost few"
              + " of each overflow.");
    }
    if (probeFault != null) {
      notes.error("a probe", probeFault);
      probeFault = null;
    }
    return all;
  }

  public List<MethodTiming> timings() {
    return timings.entries();
  }

  /** The log for a sampled thread. The caller holds the lock. */
  public ThreadLog logFor(long threadId, String name, boolean virtual) {
    ThreadState live = threads.find(threadId);
    boolean logged = live != null && live.isListed();
    return logged ? live.log : ended.logFor(threadId, name, virtual);
  }

  /** Adds a sample of time, or of allocation if it has a type. The caller holds the lock. */
  public StackTotal addSample(
      ThreadLog log, ClassInfo type, Stack stack, long weight, long cpuNanos) {
    StackTotal amount =
        log.amount(
            type == null ? log.samples : log.allocationSamples, type, stack, MemoryBudget.METHODS);
    if (amount != null) {
      amount.count++;
      amount.weight += weight;
      amount.cpuNanos += cpuNanos;
    }
    return amount;
  }

  /**
   * Closes the logs of threads that have ended, and lets go of them. What a full heap interrupts,
   * the next call finishes. The caller holds the lock.
   */
  public void retireEndedThreads() {
    if (stopped) {
      return;
    }
    ended.foldIfMany();
    for (ThreadState state : threads.ended()) {
      if (state.isListed()) {
        if (!state.settled) {
          settle(state);
        }
        ended.add(state.log);
        state.filed = true;
      }
      threads.remove(state);
      ended.foldIfMany();
    }
  }

  /** Lets a hot method that has gone quiet be timed again, in case it is slow now. */
  public void renewQuietMethods() {
    long now = System.nanoTime();
    for (ThreadState state : threads.list()) {
      long[] row = state.row;
      if (row.length == WrenchProbe0.NO_ROW.length) {
        continue;
      }
      for (MethodCounts tally : state.log.tallies.list()) {
        long calls = CounterRow.calls(row, tally);
        if (calls - tally.callsAtLastVisit < 50 && policy.isOverdue(tally.timing, now)) {
          CounterRow.endGap(row, tally);
        }
        tally.callsAtLastVisit = calls;
      }
    }
  }

  /** What the agent has allocated on the application's threads. */
  public long ownAllocatedBytes() {
    long bytes = ownAllocatedBytes.get();
    for (ThreadState state : threads.list()) {
      bytes += state.timer == null ? 0 : state.timer.allocatedBytes;
    }
    return bytes;
  }

  /** An agent thread finds only the methods that it calibrates with, never an included one. */
  MethodInfo methodFor(int id) {
    if (Thread.currentThread() instanceof AgentThread) {
      ThreadState calibrating = ((AgentThread) Thread.currentThread()).calibrating;
      return calibrating == null ? null : calibrating.recording.methods.get(id);
    }
    return methods.get(id);
  }

  MethodTiming timing(MethodInfo method) {
    MethodTiming timing = timings.get(method.id);
    if (timing == null) {
      timing = new MethodTiming(method);
      policy.admit(timing);
      budget.charge(MethodTiming.BYTES);
      timing = timings.add(timing);
    }
    return timing;
  }

  /** Null if there is no room for it. */
  Latency latency(MethodTiming timing) {
    if (timing.latency == null && budget.reserve(Latency.BYTES, MemoryBudget.THREADS)) {
      timing.setLatencyOnce(new Latency());
    }
    return timing.latency;
  }

  /** Each allocation that fails costs the application several full collections. */
  boolean heapIsFull() {
    return heapWasFull && System.nanoTime() - heapFullAt < SPARE_HEAP_NANOS;
  }

  /** Only stores the fault: describing it would call code that may be instrumented. */
  void probeFailed(Throwable fault) {
    if (fault instanceof OutOfMemoryError) {
      heapFullAt = System.nanoTime();
      heapWasFull = true;
    } else if (probeFault == null) {
      probeFault = fault;
    }
  }

  private void markStart() {
    startedMillis = System.currentTimeMillis();
    startedAt = System.nanoTime();
  }

  private void findAbortedConstructors() {
    for (ThreadState state : threads.list()) {
      ThreadSnapshot.findAbortedConstructors(state);
    }
  }

  private List<ThreadSnapshot> captureLive(long now) {
    List<ThreadState> states = threads.list();
    // Plain counters run on after a stop, so they are read before any thread is waited for.
    List<Map<MethodInfo, Long>> plainCalls = new ArrayList<>();
    for (ThreadState state : states) {
      plainCalls.add(state.plain == null ? Map.of() : state.plain.calls(methods));
    }
    List<ThreadSnapshot> live = new ArrayList<>();
    for (ThreadState state : states) {
      boolean other = state.thread != Thread.currentThread();
      while (stopped && other && state.busy && System.nanoTime() - now < 50_000_000) {
        Thread.yield();
        Fields.UNSAFE.fullFence();
      }
      live.add(new ThreadSnapshot(state, plainCalls.get(live.size()), now));
    }
    return live;
  }

  /** Moves an ended thread's counters into its log. All that needs room in the heap comes first. */
  private void settle(ThreadState state) {
    ThreadLog log = state.log;
    log.name = ThreadSnapshot.nameOf(state.thread);
    CounterRow.uninstall(state);
    if (state.timer != null) {
      state.timer.closeAll();
    }
    List<MethodCounts> plain = new ArrayList<>();
    if (state.plain != null) {
      for (MethodInfo method : state.plain.calls(methods).keySet()) {
        plain.add(log.tally(method, MemoryBudget.ALWAYS));
      }
    }
    List<MethodCounts> tallies = log.tallies.list();
    StackTotal[] made = new StackTotal[tallies.size()];
    for (int i = 0; i < made.length; i++) {
      if (CounterRow.made(state.row, tallies.get(i)) > 0) {
        made[i] =
            log.amount(log.allocations, tallies.get(i).method.ownClass, null, MemoryBudget.ALWAYS);
      }
    }

    state.settled = true;
    for (int i = 0; i < made.length; i++) {
      CounterRow.moveOut(state.row, tallies.get(i), made[i]);
    }
    for (int i = 0; i < plain.size(); i++) {
      plain.get(i).calls += state.plain.calls(plain.get(i).method);
    }
    if (state.plain != null) {
      state.plain.release(state);
    }
    if (state.timer != null) {
      ownAllocatedBytes.add(state.timer.allocatedBytes);
      log.charge(-state.timer.heldBytes());
    }
    log.charge(-ThreadState.BYTES - 8L * (state.row.length - WrenchProbe0.NO_ROW.length));
  }

  /** The counts that found no room under their own thread, or null. */
  private ThreadLog spilled() {
    ThreadLog log = new ThreadLog(this, 0);
    log.name = EndedThreads.OTHERS;
    boolean any = false;
    for (MethodInfo method : methods.all()) {
      if (method.spilledCalls.get() > 0) {
        MethodCounts tally = new MethodCounts(method, null);
        tally.thrown = method.spilledThrown.get();
        tally.calls = method.spilledCalls.get();
        log.tallies.add(tally);
        any = true;
      }
    }
    for (ClassInfo type : classes.all()) {
      if (type.spilled.get() != 0) {
        StackTotal amount = new StackTotal(type, null);
        amount.count = type.spilled.get();
        log.allocations.add(amount);
        any = true;
      }
    }
    return any ? log : null;
  }
}
