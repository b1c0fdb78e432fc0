package wrench.agent.hotspot;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Keeps the agent's own code away from the JIT's optimising compiler, which would otherwise spend
 * seconds on it while the application's methods wait their turn. The quick compiler still takes it.
 */
public final class CompilerHints {
  private static final String SLOW_PATH =
      "['wrench/agent/core/*.*', 'wrench/agent/hotspot/*.*', 'wrench/agent/features/locks/*.*',"
          + "  'java/lang/WrenchProbe0.*Slowly', 'java/lang/WrenchProbe0.thrown']";

  /** The JVM keeps every set that it is given, and has room for few. */
  private static final int MOST_CHANGES = 6;

  private static volatile boolean untilExit;
  private static Boolean probesOptimised;
  private static int changes;

  private CompilerHints() {}

  /**
   * Says that wrench stays until the JVM exits. The flight recorder's code, which wrench then runs
   * most, can be held back too: after a detach that would slow the application's own use of it.
   */
  public static void stayUntilExit() {
    untilExit = true;
  }

  /** {@code optimiseProbes} suits a recording that times every call. */
  public static synchronized void give(Instrumentation instrumentation, boolean optimiseProbes) {
    if (Boolean.valueOf(optimiseProbes).equals(probesOptimised) || ++changes > MOST_CHANGES) {
      return;
    }
    probesOptimised = optimiseProbes;
    String directives =
        "["
            + directive("'wrench/agent/core/Calibration$*.*'", true)
            + ","
            + directive(SLOW_PATH, optimiseProbes)
            + ","
            + directive(
                untilExit ? "['wrench/agent/*.*', 'jdk/jfr/*.*']" : "'wrench/agent/*.*'", false)
            + "]";
    try {
      Path file = PrivateFiles.create(Path.of(System.getProperty("java.io.tmpdir")), ".json");
      try {
        try (OutputStream out = new FileOutputStream(file.toFile())) {
          out.write(directives.getBytes(StandardCharsets.US_ASCII));
        }
        DiagnosticCommands.execute(instrumentation, "Compiler.directives_add \"" + file + '"');
      } finally {
        Files.delete(file);
      }
    } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError cannot) {
      // Without the hint everything works, only with a slower start.
    }
  }

  private static String directive(String methods, boolean optimised) {
    return "{match: " + methods.replace('\'', '"') + ", c2: {Exclude: " + !optimised + "}}";
  }
}
