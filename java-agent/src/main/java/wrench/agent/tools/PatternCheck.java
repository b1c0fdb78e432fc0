package wrench.agent.tools;

import java.io.IOException;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Judges a pattern by Java's rules, which differ from Python's. */
public final class PatternCheck {
  private PatternCheck() {}

  /** Reads patterns, and answers each bad one with itself and its problem. */
  public static void main(String[] args) throws IOException {
    try (Pipe pipe = new Pipe()) {
      for (String regex = pipe.readText(); regex != null; regex = pipe.readText()) {
        String problem = problemWith(regex);
        if (problem != null) {
          pipe.write(regex, problem);
        }
      }
    }
  }

  /** What is wrong with the regex, on one line, or null if nothing is. */
  public static String problemWith(String regex) {
    try {
      Pattern.compile(regex);
      return null;
    } catch (PatternSyntaxException e) {
      int position = Math.min(e.getIndex() + 1, regex.length());
      return e.getDescription() + (position > 0 ? " at character " + position : "");
    }
  }
}
