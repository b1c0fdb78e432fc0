package wrench.agent.launch;

import java.io.File;
import java.lang.instrument.Instrumentation;
import wrench.agent.config.Options;
import wrench.agent.hotspot.BootClasses;
import wrench.agent.hotspot.CompilerHints;
import wrench.agent.session.Session;

/** Profiles a JVM from its start to its exit. */
public final class Launch {
  private Launch() {}

  public static void start(String argument, Instrumentation instrumentation) {
    Options options = new Options(argument);
    BootClasses.defineProbes();
    if (options.durationMillis == 0) {
      CompilerHints.stayUntilExit();
    }
    if (options.control != null) {
      startUnderControl(options, instrumentation);
      return;
    }
    Session session = new Session(options, instrumentation, "launch", null);
    ExitHook.register(
        new Runnable() {
          @Override
          public void run() {
            session.finish();
          }
        });
    session.start();
  }

  private static void startUnderControl(Options options, Instrumentation instrumentation) {
    Control control = new Control(new Mailbox(new File(options.control), null), instrumentation);
    Control.finishAtExit();
    control.startAtLaunch(options);
  }
}
