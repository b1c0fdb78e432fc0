package wrench.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;

/** What {@code -javaagent} calls. It is Java 8 bytecode, so that an old JVM still starts. */
public final class Premain {
  static final String SUPPORTED =
      "Use Java 11 or later, or for samples only OpenJDK 8u272 or later";

  private static final double CLASS_VERSION_OF_JAVA_11 = 55;

  private Premain() {}

  public static void premain(String options, Instrumentation instrumentation) {
    if (isSupported()) {
      Agent.premain(options, instrumentation);
      return;
    }
    try {
      if (Java8Recorder.exists()) {
        Java8Session.launch(options);
      } else {
        System.err.println(
            "wrench: warning: Java "
                + System.getProperty("java.version")
                + " has no flight recorder that wrench can use, so this JVM runs unprofiled. "
                + SUPPORTED
                + ".");
      }
    } catch (Throwable failure) {
      System.err.println("wrench: warning: this JVM runs unprofiled: " + why(failure) + ".");
    }
  }

  public static boolean isSupported() {
    return Double.parseDouble(System.getProperty("java.class.version")) >= CLASS_VERSION_OF_JAVA_11;
  }

  static String why(Throwable failure) {
    Throwable cause = failure.getCause() == null ? failure : failure.getCause();
    return cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
  }

  public static String whyUnsupported() {
    return "Java "
        + System.getProperty("java.version")
        + " is too old for the agent, so this JVM runs unprofiled. Use Java 11 or later.";
  }
}
