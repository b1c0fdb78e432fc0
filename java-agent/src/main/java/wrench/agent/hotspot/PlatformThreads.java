package wrench.agent.hotspot;

import java.util.Arrays;
import java.util.List;

/** Lists the live platform threads without stopping them. */
public final class PlatformThreads {
  private PlatformThreads() {}

  public static ThreadGroup rootGroup() {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    while (group.getParent() != null) {
      group = group.getParent();
    }
    return group;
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
