/** Changes its history in place. Run it with -Xmx64m. */
public class Right {
  static final class Reading {
    int value;
    final Reading next;

    Reading(int value, Reading next) {
      this.value = value;
      this.next = next;
    }
  }

  static Reading calibrate(Reading history) {
    for (Reading each = history; each != null; each = each.next) {
      each.value++;
    }
    return history;
  }

  public static void main(String[] args) {
    Reading history = null;
    for (int i = 0; i < 500_000; i++) {
      history = new Reading(0, history);
    }
    for (int round = 0; round < 60; round++) {
      history = calibrate(history);
    }
    System.out.println("offset " + history.value);
  }
}
