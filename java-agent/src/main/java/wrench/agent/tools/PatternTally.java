package wrench.agent.tools;

import java.io.IOException;
import java.util.List;
import java.util.Objects;
import wrench.agent.config.Selector;

/** What one pattern matches on its own, and would match under the other value of `match`. */
final class PatternTally {
  int matches;

  private final String pattern;
  private final boolean matchMethods;
  private final Selector asGiven;
  private final Selector otherwise;
  private String otherMatch = "";

  PatternTally(String pattern, boolean matchMethods) {
    this.pattern = pattern;
    this.matchMethods = matchMethods;
    this.asGiven = new Selector(matchMethods, List.of(pattern), List.of());
    this.otherwise = new Selector(!matchMethods, List.of(pattern), List.of());
  }

  /** Returns whether it matched. */
  boolean count(String className, String method, boolean jdk) {
    boolean matched =
        asGiven.mayConsider(className, jdk) && asGiven.selectsMethod(className, method, jdk);
    matches += matched ? 1 : 0;
    return matched;
  }

  void tryOtherSetting(String className, List<String> methods, boolean jdk) {
    if (matches == 0 && otherMatch.isEmpty() && otherwise.mayConsider(className, jdk)) {
      for (String method : methods) {
        if (otherwise.selectsMethod(className, method, jdk)) {
          otherMatch = matchMethods ? className : className + '.' + method;
        }
      }
    }
  }

  void write(String kind, Pipe pipe) throws IOException {
    String abandonedAt = Objects.toString(asGiven.include.get(0).abandonedAt(), "");
    pipe.write(kind, pattern, Integer.toString(matches), otherMatch, abandonedAt);
  }
}
