package hazards;

import java.util.concurrent.CountDownLatch;

/** Stops threads that spend nearly all their time in probes, as an older REPL does. */
public class Stopped {
  static void spin() {}

  public static void main(String[] arguments) throws InterruptedException {
    int survivors = 0;
    for (int i = 0; i < 10 && survivors == 0; i++) {
      CountDownLatch warm = new CountDownLatch(1000);
      Thread thread = new Thread(() -> {
        while (true) {
          spin();
          warm.countDown();
        }
      });
      thread.setDaemon(true);
      thread.start();
      warm.await();
      thread.stop();
      thread.join(10_000);
      survivors += thread.isAlive() ? 1 : 0;
    }
    System.out.println("survivors: " + survivors);
  }
}
