package wrench.agent.core;

import wrench.agent.hotspot.AtomicCounter;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.ThreadMeters;

/** One of wrench's own threads: a daemon, outside the application's groups, never counted. */
public abstract class AgentThread extends Thread {
  private static final AtomicCounter ALLOCATED_BY_ENDED = new AtomicCounter();

  /** Set only while this thread times the probes themselves. */
  ThreadState calibrating;

  protected AgentThread(String job) {
    super(PlatformThreads.rootGroup(), null, "wrench-" + job, 0, false);
  }

  /** Whether the thread works for wrench, as those of the flight recorder do. */
  public static boolean isOwn(Thread thread) {
    return thread instanceof AgentThread || isOwnName(thread.getName());
  }

  public static boolean isOwnName(String name) {
    return name.startsWith("wrench-")
        || name.startsWith("JPype")
        // The flight recorder's, under the names of several JDKs.
        || name.startsWith("JFR ")
        || name.startsWith("JFR: ")
        || name.equals("Permissionless thread");
  }

  public static long allocatedByEnded() {
    return ALLOCATED_BY_ENDED.get();
  }

  public final void launch() {
    setDaemon(true);
    setContextClassLoader(null);
    start();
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
