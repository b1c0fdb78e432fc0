package wrench.agent.features.threads;

import java.lang.management.ThreadInfo;
import java.util.Arrays;
import wrench.agent.core.AgentThread;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.ThreadMeters;

/** The JVM's meters of one thread at one moment, each -1 if it is unknown. */
final class ThreadReading {
  static final int CPU = 0;
  static final int BLOCKED_COUNT = 1;
  static final int BLOCKED = 2;
  static final int WAITED_COUNT = 3;
  static final int WAITED = 4;
  static final int ALLOCATED = 5;
  static final int METERS = 6;

  final long id;
  final String name;
  final boolean own;
  final long[] meters = new long[METERS];
  final long takenAt;

  /** Stops no thread. */
  ThreadReading(Thread thread) {
    id = Fields.idOf(thread);
    name = thread.getName();
    own = AgentThread.isOwn(thread);
    Arrays.fill(meters, -1);
    if (ThreadMeters.HAS_MANAGEMENT) {
      meters[ALLOCATED] = ThreadMeters.allocatedBytes(id);
      meters[CPU] = ThreadMeters.cpuNanos(id);
      ThreadInfo info = ThreadMeters.bean().getThreadInfo(id);
      if (info != null) {
        meters[BLOCKED_COUNT] = info.getBlockedCount();
        meters[BLOCKED] = Math.max(info.getBlockedTime() * Pace.MILLI, -1);
        meters[WAITED_COUNT] = info.getWaitedCount();
        meters[WAITED] = Math.max(info.getWaitedTime() * Pace.MILLI, -1);
      }
    }
    takenAt = System.nanoTime();
  }

  /** Has the JVM time blocks and waits, or stop that. Says whether this changed anything. */
  static boolean timeWaits(boolean on) {
    boolean changes =
        ThreadMeters.HAS_MANAGEMENT
            && ThreadMeters.bean().isThreadContentionMonitoringSupported()
            && ThreadMeters.bean().isThreadContentionMonitoringEnabled() != on;
    if (changes) {
      ThreadMeters.bean().setThreadContentionMonitoringEnabled(on);
    }
    return changes;
  }

  static long threadsEverStarted() {
    return ThreadMeters.HAS_MANAGEMENT ? ThreadMeters.bean().getTotalStartedThreadCount() : 0;
  }
}
