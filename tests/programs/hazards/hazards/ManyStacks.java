package hazards;

/** Reaches one method by a new stack each time, while the application holds much of the heap. */
public class ManyStacks {
  static byte[][] held;

  static void leaf() {}

  static void left(long path, int depth) {
    branch(path, depth);
  }

  static void right(long path, int depth) {
    branch(path, depth);
  }

  static void branch(long path, int depth) {
    if (depth == 0) {
      leaf();
    } else if ((path & 1) == 0) {
      left(path >>> 1, depth - 1);
    } else {
      right(path >>> 1, depth - 1);
    }
  }

  static void descend(int depth) {
    if (depth > 0) {
      descend(depth - 1);
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    held = new byte[48 * 16][64 << 10];
    Thread deep = new Thread(null, () -> descend(5000), "deep", 16 << 20);
    deep.start();
    deep.join();
    for (long path = Long.parseLong(arguments[0]); path > 0; path--) {
      branch(path, 21);
    }
  }
}
