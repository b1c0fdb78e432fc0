import java.util.HashMap;
import java.util.Map;

/** Fills a static map with small objects, up to the given megabytes. */
public final class Hoard {
  static final Map<Integer, Order> ORDERS = new HashMap<>();

  static final class Order {
    final byte[] text = new byte[120];
  }

  public static void main(String[] args) throws InterruptedException {
    // An entry takes about 210 bytes, in four objects.
    long entries = Long.parseLong(args[0]) * 1_000_000 / 210;
    for (int key = 0; key < entries; key++) {
      ORDERS.put(key, new Order());
      if (key % 2000 == 0) {
        Thread.sleep(1);
      }
    }
  }
}
