package wrench.agent.hotspot;

import java.util.Arrays;
import java.util.List;

/** Lists the live platform threads without stopping them. */
public final class PlatformThreads {
  /** When {@code main} returns, its native thread goes on as a Java thread of this name. */
  public static final String LAUNCHER = "DestroyJavaVM";

  private PlatformThreads() {}

  public static ThreadGroup rootGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
  }

  /** The thread that runs {@code main}, while it lives: the JVM makes it first. */
  public static Thread oldest() {
    Thread oldest = Thread.currentThread();
    for (Thread thread : all()) {
      oldest = Fields.idOf(thread) < Fields.idOf(oldest) ? thread : oldest;
    }
    return oldest;
  }

  public static List<Thread> all() {
    ThreadGroup root = rootGroup();
    for (int room = 64; ; room *= 4) {
      Thread[] threads = new Thread[room];
      int count = root.enumerate(threads);
      if (count < room) {
        return Arrays.asList(threads).subList(0, count);
      }
    }
  }
}
