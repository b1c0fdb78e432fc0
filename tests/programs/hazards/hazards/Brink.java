package hazards;

import java.util.Random;

/** Works with a heap that is full again and again, so that every step of the agent meets that. */
public class Brink {
  static long steps;
  static Object[] chain;

  static void step() {
    steps++;
  }

  static void work(long nanos) {
    for (long end = System.nanoTime() + nanos; System.nanoTime() - end < 0; ) {
      step();
    }
  }

  static void fill(int longs) {
    try {
      while (true) {
        chain = new Object[] {chain, new long[longs]};
      }
    } catch (OutOfMemoryError full) {
      step();
    }
  }

  public static void main(String[] arguments) {
    Random random = new Random(1);
    while (steps < 1_000_000) {
      step();
    }
    work(300_000_000);
    long end = System.nanoTime() + Long.parseLong(arguments[0]) * 1_000_000;
    while (System.nanoTime() - end < 0) {
      fill(4096);
      fill(64);
      work(random.nextInt(30_000_000));
      chain = null;
      work(random.nextInt(30_000_000));
    }
    System.out.println("steps: " + steps);
  }
}
