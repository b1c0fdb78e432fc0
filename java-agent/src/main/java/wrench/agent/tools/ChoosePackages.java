package wrench.agent.tools;

import java.io.IOException;
import wrench.agent.config.OwnPackages;

/** Reads a class path and a command, and answers with the patterns that the agent would choose. */
public final class ChoosePackages {
  private ChoosePackages() {}

  public static void main(String[] args) throws IOException {
    try (Pipe pipe = new Pipe()) {
      for (String pattern : OwnPackages.patterns(pipe.readText(), pipe.readText())) {
        pipe.write(pattern);
      }
    }
  }
}
