import java.util.Random;

/** A parallel merge sort in which each thread has its own part of the scratch array. */
public class Right {
  private static final int SIZE = 4_000_000;
  private static final int THREADS = 4;

  private final int[] numbers = new Random(1).ints(SIZE).toArray();
  private final int[] scratch = new int[SIZE];

  void sort(int from, int to) {
    if (to - from > 1) {
      int middle = (from + to) >>> 1;
      sort(from, middle);
      sort(middle, to);
      merge(from, middle, to);
    }
  }

  void merge(int from, int middle, int to) {
    int left = from;
    int end = left + middle - from;
    System.arraycopy(numbers, from, scratch, left, middle - from);
    for (int right = middle, next = from; left < end; next++) {
      boolean takeLeft = right == to || scratch[left] <= numbers[right];
      numbers[next] = takeLeft ? scratch[left++] : numbers[right++];
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Right sorter = new Right();
    int part = SIZE / THREADS;
    Thread[] threads = new Thread[THREADS];
    for (int i = 0; i < THREADS; i++) {
      int from = i * part;
      threads[i] = new Thread(() -> sorter.sort(from, from + part), "sorter-" + i);
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    for (int sorted = part; sorted < SIZE; sorted += part) {
      sorter.merge(0, sorted, sorted + part);
    }
    System.out.println("median " + sorter.numbers[SIZE / 2]);
  }
}
