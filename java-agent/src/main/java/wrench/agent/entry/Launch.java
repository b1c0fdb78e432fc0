package wrench.agent.entry;

import java.lang.instrument.Instrumentation;
import wrench.agent.options.Options;
import wrench.agent.runtime.BootClasses;

/** Profiles a JVM from its start to its exit. */
public final class Launch {
  private Launch() {}

  public static void start(String argument, Instrumentation instrumentation) {
    Options options = new Options(argument);
    BootClasses.define("WrenchProbe0");
    Session session = new Session(options, instrumentation, "launch");
    ExitHook.register(
        new Runnable() {
          @Override
          public void run() {
            session.finish();
          }
        });
    session.start(null);
  }
}
