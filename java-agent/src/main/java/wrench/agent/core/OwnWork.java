package wrench.agent.core;

import java.security.AccessController;
import java.security.PrivilegedAction;

/**
 * Runs the agent's work with its own permissions, should the application set a security manager.
 */
public final class OwnWork {
  private OwnWork() {}

  /** For the application's thread that is ending the JVM. None of its later calls is counted. */
  public static Runnable atExit(Runnable work) {
    return new Runnable() {
      @Override
      public void run() {
        SlowPath.ignoreThisThread();
        privileged(work);
      }
    };
  }

  public static void privileged(Runnable work) {
    AccessController.doPrivileged(
        new PrivilegedAction<Void>() {
          @Override
          public Void run() {
            work.run();
            return null;
          }
        });
  }
}
