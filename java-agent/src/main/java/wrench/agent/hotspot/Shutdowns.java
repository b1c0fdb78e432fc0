package wrench.agent.hotspot;

/** The JVM's shutdown, as seen from any thread. */
public final class Shutdowns {
  private Shutdowns() {}

  public static boolean inProgress() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException inProgress) {
      return true;
    } catch (SecurityException unknown) {
      return false;
    }
  }
}
