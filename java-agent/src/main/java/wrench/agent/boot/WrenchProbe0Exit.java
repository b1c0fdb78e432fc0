package wrench.agent.boot;

/** What a platform thread calls as its last act, while the JVM still has its meters. */
public final class WrenchProbe0Exit {
  public static volatile Runnable listener;

  private WrenchProbe0Exit() {}

  public static void exiting() {
    try {
      Runnable current = listener;
      if (current != null) {
        current.run();
      }
    } catch (Throwable noRoom) {
      // The thread must go on to its own cleaning up. Its row says that its end was missed.
    }
  }
}
