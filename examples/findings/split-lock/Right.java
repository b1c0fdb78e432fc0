import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The put-if-absent takes the list's own lock, which every other use of the list takes too. */
public class Right {
  final List<Integer> guests = Collections.synchronizedList(new ArrayList<>());

  void putIfAbsent(int guest) {
    synchronized (guests) {
      if (!guests.contains(guest)) {
        guests.add(guest);
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Right party = new Right();
    Thread careful =
        new Thread(
            () -> {
              for (int guest = 0; guest < 1000; guest++) {
                party.putIfAbsent(2 * guest);
              }
            },
            "careful");
    Thread direct =
        new Thread(
            () -> {
              for (int guest = 0; guest < 1000; guest++) {
                party.guests.add(2 * guest + 1);
              }
            },
            "direct");
    careful.start();
    careful.join();
    direct.start();
    direct.join();
    System.out.println(party.guests.size() + " guests");
  }
}
