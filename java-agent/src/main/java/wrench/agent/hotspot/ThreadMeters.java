package wrench.agent.hotspot;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;

/** A thread's CPU time and allocated bytes; -1 where this runtime lacks the module for them. */
public final class ThreadMeters {
  public static final boolean HAS_MANAGEMENT = hasModule("java.management") && beanStarts();

  private static final boolean HAS_ALLOCATION = HAS_MANAGEMENT && hasModule("jdk.management");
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

  /** A clock for what the current thread's work costs: its CPU time, if that is known. */
  public static long ownWorkNanos() {
    long cpu = ownCpuNanos();
    return cpu < 0 ? System.nanoTime() : cpu;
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

  /** It does not where the JVM cannot encode the name of its working folder. */
  private static boolean beanStarts() {
    // Unless it finds these properties, the JDK reads its security settings on the way to the bean,
    // and then ignores the java.security.properties that the application sets.
    List<String> lent = new ArrayList<>();
    for (String key : List.of("jdk.io.permissionsUseCanonicalPath", "jdk.includeInExceptions")) {
      if (System.getProperties().putIfAbsent(key, "false") == null) {
        lent.add(key);
      }
    }
    try {
      return Bean.THREADS != null;
    } catch (LinkageError broken) {
      return false;
    } finally {
      for (String key : lent) {
        System.getProperties().remove(key, "false");
      }
    }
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
