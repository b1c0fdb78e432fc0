package wrench.agent.features.threads;

import wrench.agent.boot.WrenchProbe0Exit;
import wrench.agent.hotspot.BootClasses;

/** Directs the hook in {@code Thread.exit} to the window that watches threads. */
public final class ThreadExits {
  private static volatile Runnable listener;
  private static volatile boolean hooked;

  private ThreadExits() {}

  /** Null for none. The listener runs on the thread that is ending. */
  public static void listen(Runnable next) {
    listener = next;
  }

  public static boolean isHooked() {
    return hooked;
  }

  /** Makes the class that the hook calls. */
  public static void prepare() {
    BootClasses.define("WrenchProbe0Exit");
    Relay.connect();
  }

  public static void setHooked(boolean now) {
    hooked = now;
  }

  private static final class Relay implements Runnable {
    static void connect() {
      WrenchProbe0Exit.listener = new Relay();
    }

    @Override
    public void run() {
      Runnable current = listener;
      if (current != null) {
        current.run();
      }
    }
  }
}
