import java.util.ArrayList;
import java.util.List;

/** The Santa Claus problem on one monitor: each notifyAll wakes everyone at the North Pole. */
public class Wrong {
  private static final List<Thread> HELPERS = new ArrayList<>();
  private static final Object NORTH_POLE = new Object();

  static final class Group {
    private final int size;
    private int arrived;
    private int admitted;

    Group(int size) {
      this.size = size;
    }

    void meetSanta() throws InterruptedException {
      synchronized (NORTH_POLE) {
        int ticket = ++arrived;
        NORTH_POLE.notifyAll();
        while (ticket > admitted) {
          NORTH_POLE.wait();
        }
      }
    }

    void receive() throws InterruptedException {
      synchronized (NORTH_POLE) {
        while (arrived - admitted < size) {
          NORTH_POLE.wait();
        }
        admitted += size;
        NORTH_POLE.notifyAll();
      }
    }
  }

  static void hire(String name, Group group, int count) {
    for (int i = 1; i <= count; i++) {
      Thread helper =
          new Thread(
              () -> {
                try {
                  while (true) {
                    group.meetSanta();
                  }
                } catch (InterruptedException dismissed) {
                  Thread.currentThread().interrupt();
                }
              },
              name + "-" + i);
      helper.setDaemon(true);
      helper.start();
      HELPERS.add(helper);
      awaitHelpers();
    }
  }

  /** Santa naps until every helper is back and waits for him. */
  static void awaitHelpers() {
    for (Thread helper : HELPERS) {
      while (helper.getState() != Thread.State.WAITING) {
        Thread.yield();
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Group reindeer = new Group(9);
    Group elves = new Group(3);
    hire("reindeer", reindeer, 9);
    hire("elf", elves, 10);
    for (int day = 1; day <= 60; day++) {
      (day % 10 == 0 ? reindeer : elves).receive();
      awaitHelpers();
    }
    System.out.println("Santa made 6 deliveries and held 54 meetings.");
  }
}
