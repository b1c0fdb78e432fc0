package wrench.agent;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/** What the JVM calls. The agent proper lives in a class loader of its own. */
public final class Agent {
  /** For each build of the agent, the one instance that serves every attach. */
  private static final Map<String, Class<?>> ATTACHED = new HashMap<>();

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

  /**
   * The argument's lines are the folder that wrench talks through, its process, the build of the
   * agent, and the jar. It throws nothing, for the JVM would print that in the application's
   * output.
   */
  public static synchronized void agentmain(String argument, Instrumentation instrumentation) {
    String[] lines = String.valueOf(argument).split("\n");
    if (lines.length != 4) {
      System.err.println("wrench: to load this agent into a running JVM, use `wrench attach`.");
      return;
    }
    File folder = new File(lines[0]);
    try {
      Class<?> entry = ATTACHED.get(lines[2]);
      if (entry == null) {
        entry =
            AgentLoader.create(instrumentation, new File(lines[3]))
                .loadClass("wrench.agent.launch.Attach");
        ATTACHED.put(lines[2], entry);
      }
      entry
          .getMethod("start", File.class, String.class, Instrumentation.class)
          .invoke(null, folder, lines[1], instrumentation);
    } catch (Throwable failure) {
      try (OutputStream out = new FileOutputStream(new File(folder, "failure"))) {
        out.write(("the agent could not start: " + why(failure)).getBytes(StandardCharsets.UTF_8));
      } catch (IOException | SecurityException unheard) {
        // wrench reports that no answer came.
      }
    }
  }

  private static void launch(String options, Instrumentation instrumentation) {
    try {
      File jar = new File(Agent.class.getProtectionDomain().getCodeSource().getLocation().toURI());
      AgentLoader.create(instrumentation, jar)
          .loadClass("wrench.agent.launch.Launch")
          .getMethod("start", String.class, Instrumentation.class)
          .invoke(null, options, instrumentation);
    } catch (Throwable failure) {
      System.err.println(
          "wrench: the agent could not start, so nothing is recorded: " + why(failure));
    }
  }

  private static String why(Throwable failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    return cause instanceof IllegalArgumentException ? cause.getMessage() : cause.toString();
  }
}
