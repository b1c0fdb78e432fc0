package hazards;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Code that the JIT must still compile, and an object that it must still be able to remove. */
public class Compiled {
  private static final Object LOCK = new Object();
  private static int total;

  static final class Point {
    final int x;

    Point(int x) {
      this.x = x;
    }
  }

  static int returnsUnderLock(int value) {
    synchronized (LOCK) {
      if (value % 2 == 0) {
        return total;
      }
      synchronized (Compiled.class) {
        return ++total;
      }
    }
  }

  static int throughPoint(int x) {
    return new Point(x).x;
  }

  public static void main(String[] arguments) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (int i = 0; i < 100_000; i++) {
      returnsUnderLock(i);
    }
    long before = threads.getThreadAllocatedBytes(Thread.currentThread().getId());
    for (int i = 0; i < 20_000_000; i++) {
      total += throughPoint(i);
    }
    long after = threads.getThreadAllocatedBytes(Thread.currentThread().getId());
    System.out.println("allocated: " + (after - before));
  }
}
