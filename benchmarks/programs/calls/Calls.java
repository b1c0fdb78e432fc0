import java.lang.management.ManagementFactory;

/**
 * Prints the CPU nanoseconds of one call of a small method, in its best batch.
 *
 * <p>Arguments: the number of worker threads (0 for the main thread), and the calls in a batch.
 */
public final class Calls {
  private static final int BATCHES = 30;
  private static final int[] DATA = new int[256];
  private static volatile int sink;

  static final class Target {
    static int step(int[] data, int index) {
      return data[index & 255] ^ index;
    }
  }

  private static int batch(int calls) {
    int sum = 0;
    for (int i = 0; i < calls; i++) {
      sum = sum * 31 + Target.step(DATA, i);
    }
    return sum;
  }

  private static void measure(int calls) {
    long best = Long.MAX_VALUE;
    for (int i = 0; i < BATCHES; i++) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      sink = batch(calls);
      best = Math.min(best, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
    }
    System.out.println("ns " + (double) best / calls);
  }

  public static void main(String[] arguments) {
    int workers = Integer.parseInt(arguments[0]);
    int calls = Integer.parseInt(arguments[1]);
    // The main thread gets there first, as it would in an application.
    sink = batch(1);
    if (workers == 0) {
      measure(calls);
    }
    for (int i = 0; i < workers; i++) {
      new Thread(() -> measure(calls)).start();
    }
  }
}
