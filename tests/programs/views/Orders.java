package orders;

import java.util.stream.IntStream;

/** Looks up ten prices through a lambda, and as many more directly as its argument says. */
public final class Orders {
  static int price(int item) {
    return item * 3;
  }

  static void audit(int lookups) {
    for (int item = 0; item < lookups; item++) {
      price(item);
    }
  }

  public static void main(String[] args) {
    System.out.println(IntStream.range(0, 10).map(item -> price(item)).sum());
    audit(Integer.parseInt(args[0]));
  }
}
