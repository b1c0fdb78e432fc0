package wrench.agent.runtime;

import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import wrench.agent.boot.WrenchProbe0;

/** Runs the real probes around nothing, into a recording that is thrown away, to time them. */
public final class Calibration {
  private static final long SCRATCH_BYTES = 2 << 20;

  private Calibration() {}

  /**
   * Takes each path once, so that no probe has to load or initialise a class later, when the stack
   * may be full or that very class may be loading.
   */
  public static void warmUp(Instrumentation instrumentation) {
    Methods methods = new Methods(SCRATCH_BYTES);
    Classes classes = new Classes(instrumentation, methods);
    MethodInfo method = methods.register(Calibration.class.getName(), "", "<init>", "()V");
    Recording scratch = new Recording(methods, classes, new Notes(), TimingPolicy.Timed.ALL, 8);
    scratch.start();
    WrenchProbe0.made(WrenchProbe0.enter(method.id), method.id, Object.class, Object.class);
    WrenchProbe0.thrown(WrenchProbe0.enter(method.id), method.id);
    CounterRow.cover(scratch.threads.current(), method);
    new Amount(null, null).add(new Amount(null, null));
    Sink.activate(null);
  }

  /** On an agent thread, while a recording is active. */
  public static void timeTimedCalls(Classes classes) {
    Methods methods = new Methods(SCRATCH_BYTES);
    MethodInfo method = methods.register(Calibration.class.getName(), "", "timed", "()V");
    ThreadState state = enlist(methods, classes, TimingPolicy.Timed.ALL);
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
      between[i] = state.timer.watch.last.wall + state.timer.watch.last.probe;
    }
    Arrays.sort(between);
    Arrays.sort(whole);
    // A low quantile: the first rounds ran cold, and too much taken out is worse than too little.
    ProbeCosts.betweenReadingsNanos = between[between.length / 10];
    ProbeCosts.timedCallNanos = whole[whole.length / 10];
  }

  /** On an agent thread, while a recording is active. Repeat it: the JIT takes a while. */
  public static void timeCountedCalls(Classes classes) {
    ThreadState state = enlist(Counted.METHODS, classes, TimingPolicy.Timed.NONE);
    WrenchProbe0.SLOTS[Counted.ID] = (char) Counted.METHOD.slot;
    int batch = 200;
    int batches = 20;
    long least = Long.MAX_VALUE;
    for (int round = 0; round < 40; round++) {
      long start = System.nanoTime();
      for (int i = 0; i < batches; i++) {
        Counted.run(batch);
      }
      least = Math.min(least, (System.nanoTime() - start) * 1000 / (batch * batches));
    }
    Counted.METHODS.releaseSlot(Counted.METHOD);
    CounterRow.uninstall(state);
    ProbeCosts.countedCallSeen(least);
  }

  /** A probe whose method is a constant, as in a rewritten class. */
  private static final class Counted {
    static final Methods METHODS = new Methods(SCRATCH_BYTES);
    static final MethodInfo METHOD = METHODS.register(Counted.class.getName(), "", "run", "(I)V");
    static final int ID = METHOD.id;

    static void run(int calls) {
      for (int i = 0; i < calls; i++) {
        WrenchProbe0.exit(WrenchProbe0.enter(ID));
      }
    }
  }

  private static ThreadState enlist(Methods methods, Classes classes, TimingPolicy.Timed timed) {
    Recording scratch = new Recording(methods, classes, new Notes(), timed, 128);
    AgentThread thread = (AgentThread) Thread.currentThread();
    ThreadState state = new ThreadState(scratch, thread, Fields.idOf(thread), true);
    state.log.hasCpu = ThreadMeters.HAS_MANAGEMENT;
    state.busy = false;
    thread.calibrating = state;
    return state;
  }
}
