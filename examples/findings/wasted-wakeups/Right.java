import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** The Santa Claus problem with a semaphore for each group, so that only the chosen wake. */
public class Right {
  private static final List<Thread> HELPERS = new ArrayList<>();

  static final class Group {
    private final int size;
    private final Semaphore arrived = new Semaphore(0);
    private final Semaphore admitted = new Semaphore(0, true);

    Group(int size) {
      this.size = size;
    }

    void meetSanta() throws InterruptedException {
      arrived.release();
      admitted.acquire();
    }

    void receive() throws InterruptedException {
      arrived.acquire(size);
      admitted.release(size);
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
