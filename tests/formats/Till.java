package till;

/** The program that version-N.wrench recorded. Its counts are in test_old_profiles.py. */
public final class Till {
  private static final class Receipt {
    final long total;

    Receipt(long total) {
      this.total = total;
    }
  }

  private static volatile Receipt last;

  static long price(long item) {
    return Long.toString(item * 31).hashCode();
  }

  static void sell(int items) {
    for (int item = 0; item < items; item++) {
      last = new Receipt(price(item));
    }
  }

  static void refuse() {
    throw new IllegalStateException("closed");
  }

  public static void main(String[] args) throws InterruptedException {
    Thread clerk = new Thread(() -> sell(1_000_000), "clerk");
    clerk.start();
    sell(9_000_000);
    clerk.join();
    try {
      refuse();
    } catch (IllegalStateException expected) {
      Thread.sleep(50);
    }
  }
}
