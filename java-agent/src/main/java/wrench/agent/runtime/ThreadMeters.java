package wrench.agent.runtime;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** A thread's CPU time and allocated bytes; -1 where this runtime lacks the module for them. */
public final class ThreadMeters {
  public static final boolean HAS_MANAGEMENT = hasModule("java.management");

  private static final boolean HAS_ALLOCATION = hasModule("jdk.management");
  private static final Class<?> VIRTUAL =
      Class.forName(Object.class.getModule(), "java.lang.VirtualThread");

  private ThreadMeters() {}

  public static boolean hasModule(String name) {
    return ModuleLayer.boot().findModule(name).isPresent();
  }

  public static boolean isVirtual(Thread thread) {
    return thread.getClass() == VIRTUAL;
  }

  /** Only where {@link #HAS_MANAGEMENT}. */
  public static ThreadMXBean bean() {
    return Bean.THREADS;
  }

  public static long ownCpuNanos() {
    return HAS_MANAGEMENT && Bean.HAS_CPU ? Bean.THREADS.getCurrentThreadCpuTime() : -1;
  }

  public static long cpuNanos(long threadId) {
    return HAS_MANAGEMENT && Bean.HAS_CPU ? Bean.THREADS.getThreadCpuTime(threadId) : -1;
  }

  public static long allocatedBytes(long threadId) {
    return HAS_ALLOCATION ? Allocation.bytes(threadId) : -1;
  }

  /** What all threads, ended ones too, have allocated. Only newer JDKs can tell. */
  public static long totalAllocatedBytes() {
    return HAS_ALLOCATION ? Allocation.total() : -1;
  }

  private static final class Bean {
    static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    static final boolean HAS_CPU = THREADS.isThreadCpuTimeSupported();
  }

  private static final class Allocation {
    static long bytes(long threadId) {
      return ((com.sun.management.ThreadMXBean) Bean.THREADS).getThreadAllocatedBytes(threadId);
    }

    static long total() {
      try {
        return (Long)
            com.sun.management.ThreadMXBean.class
                .getMethod("getTotalThreadAllocatedBytes")
                .invoke(Bean.THREADS);
      } catch (ReflectiveOperationException olderJdk) {
        return -1;
      }
    }
  }
}
