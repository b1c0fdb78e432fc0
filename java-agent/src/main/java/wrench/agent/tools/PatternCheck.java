package wrench.agent.tools;

import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Judges a pattern by Java's rules, which differ from Python's. */
public final class PatternCheck {
  private PatternCheck() {}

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
