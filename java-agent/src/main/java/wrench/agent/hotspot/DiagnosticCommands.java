package wrench.agent.hotspot;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;

/**
 * Runs the commands of {@code jcmd} in this JVM. The public way goes through the platform MBean
 * server, which is the application's to start.
 */
public final class DiagnosticCommands {
  private static final String COMMANDS = "com.sun.management.internal.DiagnosticCommandImpl";

  private DiagnosticCommands() {}

  /** Returns what the command prints. */
  public static String execute(Instrumentation instrumentation, String command)
      throws ReflectiveOperationException {
    // This loads the module's native library.
    ThreadMeters.ownCpuNanos();
    Class<?> type = JdkInternals.open(instrumentation, "jdk.management", COMMANDS);
    Method instance = type.getDeclaredMethod("getDiagnosticCommandMBean");
    Method execute = type.getDeclaredMethod("executeDiagnosticCommand", String.class);
    instance.setAccessible(true);
    execute.setAccessible(true);
    return (String) execute.invoke(instance.invoke(null), command);
  }
}
