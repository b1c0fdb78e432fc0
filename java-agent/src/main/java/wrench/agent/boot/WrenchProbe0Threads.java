package wrench.agent.boot;

import java.util.function.Consumer;
import wrench.agent.jdk.Hidden;

/** What the JDK's threads call when one is started, dies of an exception, or ends. */
public final class WrenchProbe0Threads {
  public static volatile Consumer<Thread> onStart;
  public static volatile Consumer<Throwable> onOutOfMemory;
  public static volatile Runnable onExit;

  private WrenchProbe0Threads() {}

  /** A platform thread's last act, while the JVM still has its meters. */
  public static void exiting() {
    try {
      Runnable listener = onExit;
      if (listener != null) {
        listener.run();
      }
    } catch (Throwable noRoom) {
      // The thread must go on to its own cleaning up. Its row says that its end was missed.
    }
  }

  @Hidden
  public static void started(Thread thread) {
    try {
      Consumer<Thread> listener = onStart;
      if (listener != null) {
        listener.accept(thread);
      }
    } catch (VirtualMachineError noRoom) {
      // The thread runs, so its start must not seem to have failed.
    }
  }

  @Hidden
  public static void uncaught(Throwable fault) {
    try {
      Consumer<Throwable> listener = onOutOfMemory;
      if (listener != null && fault instanceof OutOfMemoryError) {
        listener.accept(fault);
      }
    } catch (VirtualMachineError noRoom) {
      // The application's own handler comes next.
    }
  }
}
