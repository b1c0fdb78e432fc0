package wrench.agent;

import java.io.File;
import java.lang.instrument.Instrumentation;

/** What an attach calls. It is Java 8 bytecode, like {@link Premain}. */
public final class Agentmain {
  private Agentmain() {}

  /** {@link Agent#agentmain} describes the argument. */
  public static void agentmain(String argument, Instrumentation instrumentation) {
    String[] lines = String.valueOf(argument).split("\n");
    if (Premain.isSupported()) {
      Agent.agentmain(argument, instrumentation);
    } else if (lines.length == 4) {
      new Java8Control(new File(lines[0]), lines[1]).start();
    }
  }
}
