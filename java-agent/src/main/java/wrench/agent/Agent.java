package wrench.agent;

import java.lang.instrument.Instrumentation;

/** What the JVM calls. The agent proper lives in a class loader of its own. */
public final class Agent {
  private static String hostedOptions;
  private static Instrumentation hostedInstrumentation;

  private Agent() {}

  public static void premain(String options, Instrumentation instrumentation) {
    if (options != null && ("," + options + ",").contains(",hosted=true,")) {
      hostedOptions = options;
      hostedInstrumentation = instrumentation;
      // JPype would initialise every JDBC driver that it finds there. The host puts it back.
      System.setProperty("java.class.path", "");
    } else {
      launch(options, instrumentation);
    }
  }

  /** Called by the host of {@code wrench run} once JPype is up, so that its calls go uncounted. */
  public static void hostReady() {
    if (hostedOptions != null) {
      launch(hostedOptions, hostedInstrumentation);
      hostedOptions = null;
    }
  }

  private static void launch(String options, Instrumentation instrumentation) {
    try {
      AgentLoader.create(instrumentation)
          .loadClass("wrench.agent.entry.Launch")
          .getMethod("start", String.class, Instrumentation.class)
          .invoke(null, options, instrumentation);
    } catch (Exception | LinkageError failure) {
      Throwable cause = failure.getCause() == null ? failure : failure.getCause();
      String why =
          cause instanceof IllegalArgumentException ? cause.getMessage() : cause.toString();
      System.err.println("wrench: the agent could not start, so nothing is recorded: " + why);
    }
  }
}
