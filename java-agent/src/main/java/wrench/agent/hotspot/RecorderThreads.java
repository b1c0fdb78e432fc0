package wrench.agent.hotspot;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Tells the flight recorder's threads by what they run. */
public final class RecorderThreads {
  private static final Class<?> HOLDER =
      Class.forName(Object.class.getModule(), "java.lang.Thread$FieldHolder");

  /** From JDK 19 on, a platform thread keeps its task in a holder. */
  private static final long HOLDER_OR_TASK =
      Fields.offsetIfAny(Thread.class, HOLDER == null ? "target" : "holder");

  private static final long TASK = HOLDER == null ? 0 : Fields.offsetIfAny(HOLDER, "task");

  private RecorderThreads() {}

  /** Not those of an event stream, which run the application's callbacks. */
  public static boolean includes(Thread thread) {
    if (ThreadMeters.isVirtual(thread) || HOLDER_OR_TASK < 0 || TASK < 0) {
      return false;
    }
    Object task = Fields.get(thread, HOLDER_OR_TASK);
    task = HOLDER == null || task == null ? task : Fields.get(task, TASK);
    String code = (task == null ? thread : task).getClass().getName();
    // The JVM itself runs the one, and a plain Timer the other, so their names must help.
    if (code.equals("java.lang.Thread")) {
      return "JFR Recorder Thread".equals(thread.getName());
    }
    if (code.equals("java.util.TimerThread")) {
      return "JFR Recording Scheduler".equals(thread.getName());
    }
    return code.startsWith("jdk.jfr.internal.PlatformRecorder")
        || code.equals("jdk.jfr.internal.ShutdownHook");
  }

  /** Those that run, and the shutdown hook that will. */
  public static List<Thread> all() {
    List<Thread> found = new ArrayList<>();
    for (List<Thread> threads : List.of(PlatformThreads.all(), shutdownHooks())) {
      for (Thread thread : threads) {
        if (includes(thread)) {
          found.add(thread);
        }
      }
    }
    return found;
  }

  private static List<Thread> shutdownHooks() {
    List<Thread> hooks = new ArrayList<>();
    try {
      Class<?> registry = Class.forName("java.lang.ApplicationShutdownHooks");
      Field field = registry.getDeclaredField("hooks");
      field.setAccessible(true);
      synchronized (registry) {
        for (Object hook : ((Map<?, ?>) field.get(null)).keySet()) {
          hooks.add((Thread) hook);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException exitingOrOtherJdk) {
      // The hook is then known only once a monitor has seen it run.
    }
    return hooks;
  }
}
