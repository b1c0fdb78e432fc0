import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Draws a fractal with a task for each band of rows. */
public class Right {
  private static final int SIZE = 300;
  private static final int PIXELS_A_TASK = 25 * SIZE;
  private static final int TASKS_AT_ONCE = 4;

  static int escapeTime(int pixel) {
    double cx = 3.0 * (pixel % SIZE) / SIZE - 2;
    double cy = 3.0 * (pixel / SIZE) / SIZE - 1.5;
    int steps = 0;
    for (double x = 0, y = 0; steps < 200 && x * x + y * y <= 4; steps++) {
      double nextX = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = nextX;
    }
    return steps;
  }

  static long draw(int firstPixel) {
    long steps = 0;
    for (int i = 0; i < PIXELS_A_TASK; i++) {
      steps += escapeTime(firstPixel + i);
    }
    return steps;
  }

  public static void main(String[] args) throws Exception {
    ExecutorService pool = Executors.newCachedThreadPool();
    Deque<Future<Long>> pending = new ArrayDeque<>();
    long steps = 0;
    for (int pixel = 0; pixel < SIZE * SIZE; pixel += PIXELS_A_TASK) {
      int first = pixel;
      pending.add(pool.submit(() -> draw(first)));
      if (pending.size() == TASKS_AT_ONCE) {
        steps += pending.remove().get();
      }
    }
    for (Future<Long> task : pending) {
      steps += task.get();
    }
    pool.shutdown();
    System.out.println(steps + " steps");
  }
}
