package hazards;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.SocketTimeoutException;
import java.nio.channels.Selector;
import java.util.concurrent.Callable;

/** Waits in system calls that a sampler's signals could cut short, and then works. */
public class Undisturbed {
  private static final int MILLIS = 60;

  static double sink;

  static void waits(String name, Callable<?> wait) throws Exception {
    int early = 0;
    for (int i = 0; i < 3; i++) {
      long start = System.nanoTime();
      wait.call();
      // The JDK rounds what is left of an interrupted wait to milliseconds.
      early += System.nanoTime() - start < MILLIS * 1_000_000L / 2 ? 1 : 0;
    }
    System.out.println(name + " ended early: " + early);
  }

  static void works() {
    for (int i = 0; i < 20_000_000; i++) {
      sink += Math.log(i + 1);
    }
  }

  public static void main(String[] arguments) throws Exception {
    try (Selector selector = Selector.open();
        ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      server.setSoTimeout(MILLIS);
      waits("select", () -> selector.select(MILLIS));
      waits(
          "accept",
          () -> {
            try {
              return server.accept();
            } catch (SocketTimeoutException expected) {
              return null;
            }
          });
    }
    waits(
        "sleep",
        () -> {
          Thread.sleep(MILLIS);
          return null;
        });
    works();
  }
}
