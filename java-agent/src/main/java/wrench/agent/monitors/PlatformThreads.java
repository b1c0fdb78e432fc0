package wrench.agent.monitors;

import java.util.Arrays;
import java.util.List;
import wrench.agent.runtime.AgentThread;

/** Lists the live platform threads without stopping them. */
final class PlatformThreads {
  private PlatformThreads() {}

  static List<Thread> all() {
    ThreadGroup root = AgentThread.rootGroup();
    for (int room = 64; ; room *= 4) {
      Thread[] threads = new Thread[room];
      int count = root.enumerate(threads);
      if (count < room) {
        return Arrays.asList(threads).subList(0, count);
      }
    }
  }
}
