package wrench.agent.core;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.hotspot.AtomicCounter;
import wrench.agent.hotspot.AtomicSlot;
import wrench.agent.hotspot.ClassNames;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.RecorderThreads;
import wrench.agent.hotspot.ThreadMeters;

/** One of wrench's own threads: a daemon, outside the application's groups, never counted. */
public abstract class AgentThread extends Thread {
  public static final String SAMPLERS_TIMER = "Async-profiler Timer";

  private static final AtomicCounter ALLOCATED_BY_ENDED = new AtomicCounter();
  private static final AtomicSlot<long[]> OWN_IDS = new AtomicSlot<>();

  /** Set only while this thread times the probes themselves. */
  ThreadState calibrating;

  protected AgentThread(String job) {
    super(PlatformThreads.rootGroup(), null, "wrench-" + job, 0, false);
    remember(Fields.idOf(this));
  }

  /**
   * Whether the thread works for wrench, as those of the flight recorder and of a second agent do.
   * Its name plays no part, for the application may choose any.
   */
  public static boolean isOwn(Thread thread) {
    long id = Fields.idOf(thread);
    if (isOwn(id) || isSamplersTimer(thread)) {
      return true;
    }
    boolean own =
        ClassNames.isAgent(thread.getClass().getName()) || RecorderThreads.includes(thread);
    if (own) {
      remember(id);
    }
    return own;
  }

  /** By Java thread id, also once it has ended. It knows another's thread only if that was seen. */
  public static boolean isOwn(long id) {
    long[] ids = OWN_IDS.get();
    for (int i = 0; ids != null && i < ids.length; i++) {
      if (ids[i] == id) {
        return true;
      }
    }
    return false;
  }

  /** Lets {@link #isOwn(long)} know the thread. */
  public static void noteIfOwn(Thread thread) {
    isOwn(thread);
  }

  /** async-profiler starts one in the JVM's own group for each batch, too many to remember. */
  private static boolean isSamplersTimer(Thread thread) {
    ThreadGroup group = SAMPLERS_TIMER.equals(thread.getName()) ? thread.getThreadGroup() : null;
    return group != null && group.getParent() == null;
  }

  private static void remember(long id) {
    long[] ids;
    long[] more;
    do {
      ids = OWN_IDS.get();
      more = ids == null ? new long[1] : Arrays.copyOf(ids, ids.length + 1);
      more[more.length - 1] = id;
    } while (!OWN_IDS.swap(ids, more));
  }

  public static long allocatedByEnded() {
    return ALLOCATED_BY_ENDED.get();
  }

  public final void launch() {
    setDaemon(true);
    setContextClassLoader(null);
    start();
  }

  /** Unlike {@code join}, this leaves an interrupt of the application's thread as it is. */
  public final void awaitEnd() {
    while (isAlive()) {
      LockSupport.parkNanos(200_000);
    }
  }

  @Override
  public final void run() {
    try {
      OwnWork.privileged(
          new Runnable() {
            @Override
            public void run() {
              work();
            }
          });
      ALLOCATED_BY_ENDED.add(Math.max(ThreadMeters.allocatedBytes(Fields.idOf(this)), 0));
    } catch (Throwable fault) {
      // The default handler would print into the application's output.
      try {
        failed(fault);
      } catch (VirtualMachineError noRoom) {
        // Not even for the message.
      }
    }
  }

  protected abstract void work();

  protected abstract void failed(Throwable fault);
}
