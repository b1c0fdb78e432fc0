package wrench.agent.entry;

import java.io.File;
import java.lang.instrument.Instrumentation;
import wrench.agent.monitors.JvmFlags;
import wrench.agent.options.Mode;
import wrench.agent.runtime.BootClasses;
import wrench.agent.runtime.Notes;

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

  /** What such a recording lacks beside one that began with the JVM. */
  static void noteLimits(Mode mode, Notes notes) {
    if (mode.countsCalls()) {
      notes.note(
          "running-methods",
          "Calls that began before the recording, such as a server's main loop, are not counted;"
              + " the calls that they make are.");
    }
    if (mode.takesSamples() && !JvmFlags.has("-XX:+DebugNonSafepoints")) {
      notes.note(
          "inexact-samples",
          "Estimated times may go to a caller of the true method. For exact samples, start the JVM"
              + " with the flags of `wrench agent --jvm-flags`.");
    }
  }
}
