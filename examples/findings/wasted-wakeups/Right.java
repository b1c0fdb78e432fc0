import java.util.concurrent.Semaphore;

/** The Santa Claus problem with a semaphore for each group, so that only the chosen wake. */
public class Right {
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
                    Thread.sleep(5);
                  }
                } catch (InterruptedException dismissed) {
                  Thread.currentThread().interrupt();
                }
              },
              name + "-" + i);
      helper.setDaemon(true);
      helper.start();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Group reindeer = new Group(9);
    Group elves = new Group(3);
    hire("reindeer", reindeer, 9);
    hire("elf", elves, 10);
    for (int day = 1; day <= 60; day++) {
      (day % 10 == 0 ? reindeer : elves).receive();
      Thread.sleep(5);
    }
    System.out.println("Santa made 6 deliveries and held 54 meetings.");
  }
}
