import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A put-if-absent locks its helper, while other code relies on the list's own lock. */
public class Wrong {
  final List<Integer> guests = Collections.synchronizedList(new ArrayList<>());

  synchronized void putIfAbsent(int guest) {
    if (!guests.contains(guest)) {
      guests.add(guest);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Wrong party = new Wrong();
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
