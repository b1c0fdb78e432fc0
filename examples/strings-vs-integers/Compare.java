/** Two loops with as many comparisons each: one of strings, one of integers. */
public class Compare {
  private static final int SIZE = 1024;
  private static final int ROUNDS = 50_000;
  private static final String[] WORDS = new String[SIZE];
  private static final int[] NUMBERS = new int[SIZE];

  static boolean sameString(String left, String right) {
    return left.equals(right);
  }

  static boolean sameInteger(int left, int right) {
    return left == right;
  }

  static int compareStrings(int from, int to) {
    int found = 0;
    for (int round = from; round < to; round++) {
      String wanted = WORDS[round % SIZE];
      for (String word : WORDS) {
        found += sameString(word, wanted) ? 1 : 0;
      }
    }
    return found;
  }

  static int compareIntegers(int from, int to) {
    int found = 0;
    for (int round = from; round < to; round++) {
      int wanted = NUMBERS[round % SIZE];
      for (int number : NUMBERS) {
        found += sameInteger(number, wanted) ? 1 : 0;
      }
    }
    return found;
  }

  static void race() {
    long strings = 0;
    long integers = 0;
    int found = 0;
    for (int round = 0; round < 4 * ROUNDS; round += 1000) {
      long start = System.nanoTime();
      found += compareStrings(round, round + 1000);
      long middle = System.nanoTime();
      found += compareIntegers(round, round + 1000);
      strings += middle - start;
      integers += System.nanoTime() - middle;
    }
    System.out.printf(
        "%d matches; strings %d ms, integers %d ms%n",
        found, strings / 1_000_000, integers / 1_000_000);
  }

  public static void main(String[] arguments) throws InterruptedException {
    for (int i = 0; i < SIZE; i++) {
      NUMBERS[i] = 100_000 + i;
      WORDS[i] = "customer-account-number-" + NUMBERS[i];
    }
    if (arguments.length > 0 && arguments[0].equals("worker")) {
      Thread worker = new Thread(Compare::race, "worker");
      worker.start();
      worker.join();
    } else {
      race();
    }
  }
}
