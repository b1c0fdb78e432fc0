package wrench.agent.launch;

import java.lang.instrument.Instrumentation;
import wrench.agent.config.Options;
import wrench.agent.hotspot.BootClasses;
import wrench.agent.session.Session;

/** A recording that code in the JVM itself starts and ends. */
public final class Embedded {
  private Embedded() {}

  public static Runnable start(String argument, Instrumentation instrumentation, boolean restore) {
    Options options = new Options(argument);
    BootClasses.defineProbes();
    Session session = new Session(options, instrumentation, "attach", null);
    try {
      session.start();
    } catch (RuntimeException | Error fault) {
      session.stop();
      throw fault;
    }
    return new Runnable() {
      @Override
      public void run() {
        if (restore) {
          session.stop();
        } else {
          session.finish();
        }
      }
    };
  }
}
