package wrench.agent.launch;

import java.io.File;
import java.lang.instrument.Instrumentation;
import wrench.agent.hotspot.BootClasses;

/** Lets wrench steer a JVM that is already running. */
public final class Attach {
  /** The JVM makes a new one for each attach, and keeps for ever those that have transformed. */
  private static Instrumentation first;

  private Attach() {}

  /** {@code owner} is wrench's process id, or "self" if wrench runs in this process. */
  public static void start(File folder, String owner, Instrumentation instrumentation) {
    if (first == null) {
      BootClasses.defineProbes();
      Control.finishAtExit();
      first = instrumentation;
    }
    new Control(new Mailbox(folder, owner), first).launch();
  }
}
