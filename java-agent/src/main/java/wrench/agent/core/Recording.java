package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import wrench.agent.boot.WrenchProbe0;
import wrench.agent.hotspot.AtomicCounter;
import wrench.agent.hotspot.Fields;

/** Everything that the probes and samples gather between a start and a stop. */
public final class Recording {
  private static final long SPARE_HEAP_NANOS = 500_000_000;
  private static final ChangeTable CLOCKS =
      new ChangeTable("thread", 1, "thread", "cpu_ns", "wall_ns");

  public final Methods methods;
  public final Classes classes;
  public final Notes notes;
  public final MemoryBudget budget;
  public final Stacks stacks;
  public final TimingPolicy policy;
  public final LiveThreads threads;
  public final Intervals intervals;

  /** Orders the agent's own threads as they fold logs, add samples and write. No probe takes it. */
  public final ReentrantLock lock = new ReentrantLock();

  /** Readings of the nano clock and of the calendar at the start. */
  public long startedAt;

  public long startedMillis;

  /** When the JVM was first seen to shut down, or 0. The wait for its hooks is no method's time. */
  public volatile long shutdownSeenAt;

  /** What rewriting has cost the application's threads. */
  public final AtomicCounter rewritingNanos = new AtomicCounter();

  final long backtraceChunkBytes;
  final AtomicCounter ownAllocatedBytes = new AtomicCounter();
  final AtomicCounter plainRows = new AtomicCounter();
  volatile boolean stopped;
  volatile boolean stackWasFull;

  private final EndedThreads ended = new EndedThreads(this);
  private final SpilledCounts spilledCounts = new SpilledCounts(this);
  private final SharedTable<MethodTiming> timings;

  private volatile Throwable probeFault;
  private long stoppedAt;
  private List<ThreadSnapshot> liveAtStop;

  public Recording(
      Methods methods, Classes classes, Notes notes, TimingPolicy policy, int stackDepth) {
    this.methods = methods;
    this.classes = classes;
    this.notes = notes;
    budget = new MemoryBudget(methods.budget);
    stacks = new Stacks(methods, budget, stackDepth);
    this.policy = policy;
    threads = new LiveThreads(this);
    intervals = new Intervals(this);
    timings = new SharedTable<>(budget.limit / 8192, budget);
    backtraceChunkBytes = Backtrace.chunkBytes(classes);
    markStart();
  }

  public void start() {
    spilledCounts.clear();
    methods.wholeBudget = budget;
    if (policy.timed == TimingPolicy.Timed.AFFORDABLE || policy.timed == TimingPolicy.Timed.NONE) {
      PlainRow.carryInto(this);
    }
    ArrayCounter.activate(this);
    markStart();
    SlowPath.activate(this);
  }

  /** Ends the recording. Calls that are running keep their time so far. */
  public void stop() {
    lock.lock();
    try {
      try {
        ThreadState exiting = threads.current();
        if (exiting != null) {
          exiting.exitingSince = shutdownSeenAt;
        }
        retireEndedThreads();
        findAbortedConstructors();
      } finally {
        SlowPath.activate(null);
        stoppedAt = System.nanoTime();
        stopped = true;
        CounterRow.uninstallAll();
        ArrayCounter.deactivate();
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
    for (ThreadSnapshot live : all) {
      ended.handOverTo(live.log);
    }
    for (ThreadLog log : ended.list()) {
      all.add(new ThreadSnapshot(log));
    }
    ThreadLog spilled = spilledCounts.asLog();
    if (spilled != null) {
      all.add(new ThreadSnapshot(spilled));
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

  /** The log for a sampled thread, which may have ended. The caller holds the lock. */
  public ThreadLog logFor(long threadId, String name, boolean virtual) {
    ThreadLog probed = probedLog(threadId);
    return probed != null ? probed : ended.logFor(threadId, name, virtual);
  }

  /** The one log for what ran on virtual threads, where a sample cannot tell on which. */
  public ThreadLog logForVirtualThreads() {
    return ended.logForLive(0, "[virtual threads]", true);
  }

  /** Adds what a platform thread's clocks have run since last time. The caller holds the lock. */
  public void addClocks(long threadId, String name, long wall, long cpu, boolean last) {
    ThreadLog probed = probedLog(threadId);
    ThreadLog log = probed != null ? probed : ended.logForLive(threadId, name, false);
    log.addClocks(wall, cpu);
    long now = elapsedNanos();
    intervals.add(CLOCKS, new Object[] {log}, now, now, Math.max(cpu, 0), wall);
    if (last) {
      ended.ended(threadId);
    }
  }

  private ThreadLog probedLog(long threadId) {
    ThreadState state = threads.find(threadId);
    if (state == null || !state.isListed()) {
      return null;
    }
    ended.handOverTo(state.log);
    return state.log;
  }

  /**
   * Closes the logs of threads that have ended, and lets go of them. What a full heap interrupts,
   * the next call finishes. Says whether there were any. The caller holds the lock.
   */
  public boolean retireEndedThreads() {
    if (stopped) {
      return false;
    }
    ended.foldIfMany();
    List<ThreadState> gone = threads.ended();
    for (ThreadState state : gone) {
      if (state.isListed()) {
        if (!state.settled) {
          ThreadRetirement.settle(state);
        }
        ended.add(state.log);
        state.filed = true;
      }
      threads.remove(state);
      ended.foldIfMany();
    }
    return !gone.isEmpty();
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
        if (calls - tally.callsAtLastVisit < 50
            && policy.isOverdue(tally.timing, now)
            && CounterRow.endGap(row, tally)) {
          tally.timing.lastTimedAt = now;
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
    return notes.heapWasFullWithin(SPARE_HEAP_NANOS);
  }

  /** Only stores the fault: describing it would call code that may be instrumented. */
  void probeFailed(Throwable fault) {
    if (fault instanceof OutOfMemoryError) {
      notes.heapIsFull();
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
}
