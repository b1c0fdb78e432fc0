package wrench.agent.launch;

import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.PatternSyntaxException;
import wrench.agent.config.NamePattern;
import wrench.agent.config.Options;
import wrench.agent.config.Selector;

/** What a config would select among the loaded classes. It changes nothing. */
final class Matches {
  private static final int MOST_NAMES = 2000;

  private Matches() {}

  /** The first pattern that Java rejects and its problem, or null. */
  static Map<String, Object> badPattern(Options options) {
    try {
      new Selector(options);
      return null;
    } catch (PatternSyntaxException bad) {
      return Map.of("pattern", bad.getPattern(), "problem", bad.getDescription());
    }
  }

  static Map<String, Object> of(Options options, Instrumentation instrumentation) {
    Map<String, Object> bad = badPattern(options);
    if (bad != null) {
      return bad;
    }
    Selector selector = new Selector(options);
    List<String> names = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      boolean jdk = Selector.isJdk(type.getClassLoader(), type.getModule());
      if (instrumentation.isModifiableClass(type) && selector.mayConsider(type.getName(), jdk)) {
        names.add(type.getName());
      }
    }
    for (List<NamePattern> patterns : List.of(selector.include, selector.exclude)) {
      for (NamePattern pattern : patterns) {
        if (pattern.abandonedAt() != null) {
          return Map.of("pattern", pattern.text, "problem", "it backtracks too long");
        }
      }
    }
    Collections.sort(names);
    return Map.of(
        "classes", names.size(), "names", names.subList(0, Math.min(names.size(), MOST_NAMES)));
  }
}
