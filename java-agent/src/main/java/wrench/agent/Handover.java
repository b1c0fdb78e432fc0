package wrench.agent;

import java.lang.instrument.Instrumentation;

/** An agent that only passes the JVM's instrumentation on to {@link Embedder}, once. */
public final class Handover {
  private static Instrumentation held;

  private Handover() {}

  public static synchronized void agentmain(String options, Instrumentation instrumentation) {
    held = instrumentation;
  }

  public static synchronized Instrumentation take() {
    Instrumentation taken = held;
    held = null;
    return taken;
  }
}
