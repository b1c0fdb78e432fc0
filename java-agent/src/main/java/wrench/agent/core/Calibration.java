package wrench.agent.core;

import java.lang.instrument.Instrumentation;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import wrench.agent.boot.WrenchProbe0;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.ThreadMeters;

/** Runs the real probes around nothing, into a recording that is thrown away, to time them. */
public final class Calibration {
  private static final long SCRATCH_BYTES = 2 << 20;

  private static final int TRAINING_ROUNDS = 60;

  private static boolean trained;

  private Calibration() {}

  /**
   * Takes each path once, so that no probe has to load or initialise a class later, when the stack
   * may be full or that very class may be loading.
   */
  public static void warmUp(Instrumentation instrumentation) {
    Methods methods = new Methods(SCRATCH_BYTES);
    Classes classes = new Classes(instrumentation, methods);
    MethodInfo method = methods.register(Calibration.class.getName(), "", "<init>", "()V");
    Recording scratch = scratch(methods, classes, 8);
    scratch.start();
    WrenchProbe0.made(WrenchProbe0.enter(method.id), method.id, Object.class, Object.class);
    WrenchProbe0.thrown(WrenchProbe0.enter(method.id), method.id);
    CounterRow.cover(scratch.threads.current(), method);
    new StackTotal(null, null).add(new StackTotal(null, null));
    SlowPath.activate(null);
    if (!trained) {
      trained = true;
      showTheJitTypicalCalls();
    }
  }

  /** On an agent thread, while a recording is active. */
  public static void timeTimedCalls(Classes classes) {
    Methods methods = new Methods(SCRATCH_BYTES);
    MethodInfo method = methods.register(Calibration.class.getName(), "", "timed", "()V");
    ThreadState state = enlist(scratch(methods, classes, 128));
    long[] between = new long[1000];
    long[] whole = new long[between.length];
    for (int i = 0; i < between.length; i++) {
      long start = System.nanoTime();
      Object token = WrenchProbe0.enter(method.id);
      WrenchProbe0.exit(token);
      whole[i] = System.nanoTime() - start;
      if (token == null) {
        return;
      }
      between[i] = state.timer.watch.last.wall;
    }
    Arrays.sort(between);
    Arrays.sort(whole);
    // A low quantile: the first rounds ran cold, and too much taken out is worse than too little.
    ProbeCosts.betweenReadingsNanos = between[between.length / 10];
    ProbeCosts.timedCallNanos = whole[whole.length / 10];
  }

  /** Repeat it: the JIT takes a while. */
  public static void timeCountedCalls() {
    int batch = 200;
    int batches = 20;
    long least = Long.MAX_VALUE;
    Counted.ROW[WrenchProbe0.OWNER] = Fields.idOf(Thread.currentThread());
    Arrays.fill(Counted.ROW, WrenchProbe0.OWNER + 1, Counted.ROW.length, 0);
    for (int slot = 2; slot < Counted.ROW.length; slot += 2) {
      Counted.ROW[slot + WrenchProbe0.LIMIT] = Long.MAX_VALUE;
    }
    for (int round = 0; round < 40; round++) {
      long start = System.nanoTime();
      for (int i = 0; i < batches; i++) {
        Counted.run(batch);
      }
      least = Math.min(least, (System.nanoTime() - start) * 1000 / (batch * batches));
    }
    ProbeCosts.countedCallSeen(least);
  }

  /**
   * The counting probe's instructions, on counters that do not wait for one another: the least that
   * it can cost among an application's own. Running the probe itself would change how the JIT
   * compiles it into every method.
   */
  private static final class Counted {
    static final long[] ROW = new long[10];

    static void run(int calls) {
      for (int i = 0; i < calls; i += 4) {
        count(2);
        count(4);
        count(6);
        count(8);
        VarHandle.acquireFence();
      }
    }

    private static void count(int slot) {
      if (ROW[WrenchProbe0.OWNER] == Fields.UNSAFE.getLong(Thread.currentThread(), Fields.THREAD_ID)
          && ROW[slot] < ROW[slot + WrenchProbe0.LIMIT]) {
        ROW[slot]++;
      }
    }
  }

  /**
   * The JIT lays the probes out by their first few thousand runs, in which an application would
   * show it only the slow path. This shows it the mix of a long run instead.
   */
  private static void showTheJitTypicalCalls() {
    int id = WrenchProbe0.METHOD_IDS - 1;
    int slot = CounterSlots.FIRST_SLOT;
    long[] row = new long[slot + 4];
    row[WrenchProbe0.OWNER] = Fields.idOf(Thread.currentThread());
    int place = (int) row[WrenchProbe0.OWNER] & WrenchProbe0.ROW_MASK;
    WrenchProbe0.ROWS[place] = row;
    PlainRow.claimFirst(Thread.currentThread());
    WrenchProbe0.FIRST_PLAIN_THREAD[0] = Thread.currentThread();
    for (int round = 0; round < TRAINING_ROUNDS; round++) {
      WrenchProbe0.SLOTS[id] = (char) slot;
      row[slot + WrenchProbe0.LIMIT] = row[slot] + 500;
      typicalCalls(id, 501);
      WrenchProbe0.SLOTS[id] = WrenchProbe0.PLAIN;
      for (int i = 0; i < 500; i++) {
        WrenchProbe0.enter(id);
      }
      WrenchProbe0.SLOTS[id] = (char) slot;
      row[slot + WrenchProbe0.LIMIT] = 0;
      typicalCalls(id, 1);
      WrenchProbe0.made(new Call(null, 0), id, null, null);
      WrenchProbe0.SLOTS[id] = 0;
      typicalCalls(id, 1);
    }
    WrenchProbe0.ROWS[place] = WrenchProbe0.NO_ROW;
    WrenchProbe0.FIRST_PLAIN_THREAD[0] = null;
  }

  private static void typicalCalls(int id, int calls) {
    for (int i = 0; i < calls; i++) {
      WrenchProbe0.made(WrenchProbe0.enter(id), id, Object.class, i % 2 == 0 ? Object.class : null);
    }
  }

  private static Recording scratch(Methods methods, Classes classes, int stackDepth) {
    TimingPolicy all =
        new TimingPolicy(TimingPolicy.Timed.ALL, new TimingBudget(0), methods.counters);
    return new Recording(methods, classes, new Notes(), all, stackDepth);
  }

  private static ThreadState enlist(Recording scratch) {
    AgentThread thread = (AgentThread) Thread.currentThread();
    ThreadState state = new ThreadState(scratch, thread, Fields.idOf(thread), true);
    state.log.hasCpu = ThreadMeters.HAS_MANAGEMENT;
    state.busy = false;
    thread.calibrating = state;
    return state;
  }
}
