package wrench.agent;

import java.lang.instrument.Instrumentation;

/** What {@code -javaagent} calls. It is Java 8 bytecode, so that an old JVM still starts. */
public final class Premain {
  private static final double CLASS_VERSION_OF_JAVA_11 = 55;

  private Premain() {}

  public static void premain(String options, Instrumentation instrumentation) {
    if (isSupported()) {
      Agent.premain(options, instrumentation);
    } else {
      System.err.println("wrench: warning: " + whyUnsupported());
    }
  }

  public static boolean isSupported() {
    return Double.parseDouble(System.getProperty("java.class.version")) >= CLASS_VERSION_OF_JAVA_11;
  }

  public static String whyUnsupported() {
    return "Java "
        + System.getProperty("java.version")
        + " is too old for the agent, so this JVM runs unprofiled. Use Java 11 or later.";
  }
}
