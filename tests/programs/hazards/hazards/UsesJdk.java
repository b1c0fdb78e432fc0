package hazards;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;

/** A known number of calls into the JDK, on a thread that makes no others. */
public class UsesJdk implements Runnable {
  static class Colliding {
    @Override
    public int hashCode() {
      return 0;
    }
  }

  @Override
  public void run() {
    List<Object> list = new ArrayList<>(100_000);
    BitSet bits = new BitSet(100_000);
    for (int i = 0; i < 100_000; i++) {
      list.add(this);
      bits.flip(i);
    }
  }

  public static void main(String[] arguments) throws InterruptedException {
    new BitSet();
    new UsesJdk().run();
    Thread thread = new Thread(new UsesJdk(), "measured");
    thread.start();
    thread.join();
    // Loads parts of a class that the transformer itself uses.
    ConcurrentHashMap<Object, Object> map = new ConcurrentHashMap<>();
    for (int i = 0; i < 100; i++) {
      map.put(new Colliding(), map);
    }
    System.out.println(String.format("size: %d", map.keySet().stream().count()));
    System.exit(0);
  }
}
