package hazards;

/** Makes new stacks and threads without end but keeps nothing, so the live heap is the agent's. */
public class Endless {
  private static long path;

  static void work(long seconds) throws InterruptedException {
    for (long end = System.nanoTime() + seconds * 1_000_000_000; System.nanoTime() - end < 0; ) {
      Thread thread = new Thread(() -> {
        for (int i = 0; i < 2000; i++) {
          ManyStacks.branch(++path * 0x9E3779B97F4A7C15L, 60);
        }
      });
      thread.start();
      thread.join();
    }
  }

  /** The least of several looks, since a snapshot in the making holds more for a moment. */
  static long liveBytes() throws InterruptedException {
    long least = Long.MAX_VALUE;
    for (int look = 0; look < 4; look++) {
      System.gc();
      least = Math.min(least, Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
      Thread.sleep(150);
    }
    return least;
  }

  public static void main(String[] arguments) throws InterruptedException {
    long seconds = Long.parseLong(arguments[0]);
    ManyStacks.held = new byte[Integer.parseInt(arguments[1]) * 16][64 << 10];
    work(seconds);
    System.out.println("early: " + liveBytes());
    work(9 * seconds);
    System.out.println("late: " + liveBytes());
  }
}
