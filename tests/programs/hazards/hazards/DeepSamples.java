package hazards;

/** Several threads that are always deep in a stack never seen before. */
public class DeepSamples {
  public static void main(String[] arguments) {
    ManyStacks.held = new byte[8 * 16][64 << 10];
    long end = System.nanoTime() + 5_000_000_000L;
    for (int i = 1; i <= 3; i++) {
      long seed = (long) i << 40;
      new Thread(() -> {
        for (long path = seed; System.nanoTime() - end < 0; path++) {
          descend(path * 0x9E3779B97F4A7C15L, 250);
        }
      }).start();
    }
  }

  static long descend(long path, int depth) {
    if (depth == 0) {
      for (int i = 0; i < 20_000; i++) {
        path = path * 31 + i;
      }
      return path;
    }
    if ((path >>> depth & 1) == 0) {
      return descend(path, depth - 1) + 1;
    }
    return descend(path, depth - 1) - 1;
  }
}
