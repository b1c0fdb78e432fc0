package wrench.agent.launch;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import wrench.agent.core.OwnWork;

/**
 * Runs a task at exit, after the application's own shutdown hooks, so that their work is in the
 * profile. Ordinary hooks all run at once, so it takes one of the JVM's few ordered slots.
 */
final class ExitHook {
  private static final int FIRST_FREE_SLOT = 3;
  private static final int LAST_SLOT = 9;

  private ExitHook() {}

  static void register(Runnable work) {
    Runnable task = OwnWork.atExit(work);
    for (int slot = LAST_SLOT; slot >= FIRST_FREE_SLOT; slot--) {
      try {
        Method add =
            Class.forName("java.lang.Shutdown")
                .getDeclaredMethod("add", int.class, boolean.class, Runnable.class);
        add.setAccessible(true);
        add.invoke(null, slot, false, task);
        return;
      } catch (InvocationTargetException taken) {
        // Another agent has this slot.
      } catch (ReflectiveOperationException otherJvm) {
        break;
      }
    }
    // A thread of one of wrench's classes is wrench's own.
    Runtime.getRuntime().addShutdownHook(new Thread(task, "wrench-exit") {});
  }
}
