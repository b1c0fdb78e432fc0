package wrench.agent;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import wrench.agent.config.Options;
import wrench.agent.core.Classes;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Methods;
import wrench.agent.core.Notes;
import wrench.agent.core.Recording;
import wrench.agent.core.SlowPath;
import wrench.agent.core.Stack;
import wrench.agent.core.TimingBudget;
import wrench.agent.core.TimingPolicy;
import wrench.agent.features.FeatureContext;
import wrench.agent.hotspot.Loaders;

/** A recording with no JVM agent behind it. */
public final class Fixture {
  public static final long MILLI = 1_000_000;
  public static final long OBJECT_BYTES = 24;

  /** All that the core asks of it is the size of an object. */
  private static final Instrumentation SIZES =
      (Instrumentation)
          Proxy.newProxyInstance(
              Fixture.class.getClassLoader(),
              new Class<?>[] {Instrumentation.class},
              (proxy, method, arguments) -> OBJECT_BYTES);

  private Fixture() {}

  public static Recording recording() {
    return recording(TimingPolicy.Timed.ALL, 128);
  }

  public static Recording recording(TimingPolicy.Timed timed, int stackDepth) {
    SlowPath.activate(null);
    Methods methods = new Methods(16 << 20);
    TimingPolicy policy = new TimingPolicy(timed, new TimingBudget(0.02), methods.counters);
    return new Recording(methods, new Classes(SIZES, methods), new Notes(), policy, stackDepth);
  }

  public static FeatureContext context(Recording recording, String options) {
    return new FeatureContext(
        new Options("include=none," + options), SIZES, recording, null, () -> {});
  }

  public static MethodInfo include(Methods methods, String className, String name) {
    MethodInfo method =
        methods.register(className, Loaders.label(Fixture.class.getClassLoader()), name, "()V");
    method.status = "instrumented";
    return method;
  }

  /** Frames such as {@code a.B.c}, innermost first. */
  public static StackTraceElement[] trace(String... frames) {
    StackTraceElement[] trace = new StackTraceElement[frames.length];
    for (int i = 0; i < frames.length; i++) {
      int dot = frames[i].lastIndexOf('.');
      trace[i] =
          new StackTraceElement(frames[i].substring(0, dot), frames[i].substring(dot + 1), null, 1);
    }
    return trace;
  }

  /** The names of a stack's methods, innermost first. */
  public static List<String> names(Object stack) {
    List<String> names = new ArrayList<>();
    for (Stack level = (Stack) stack; level != null; level = level.parent) {
      names.add(level.frame.name);
    }
    return names;
  }

  public static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Runs the work on so many threads at once, named {@code worker-N}, to their end. */
  public static void onThreads(int count, Runnable work) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      threads.add(start("worker-" + i, work));
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  public static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + 60_000 * MILLI;
    while (!condition.getAsBoolean()) {
      assertTrue(System.nanoTime() - deadline < 0, "the condition never came true");
      LockSupport.parkNanos(MILLI);
    }
  }
}
