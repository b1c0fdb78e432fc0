package wrench.agent.session;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.config.NamePattern;
import wrench.agent.config.OwnPackages;
import wrench.agent.config.Selector;
import wrench.agent.core.Notes;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.rewrite.Transformer;

/** Tells in the profile how the user's patterns fared. */
final class PatternReport {
  private PatternReport() {}

  static void describe(
      Selector selector, Transformer transformer, Notes notes, Map<String, Object> description) {
    List<Map<String, Object>> patterns = new ArrayList<>();
    for (NamePattern pattern : selector.include) {
      Map<String, Object> fate = new LinkedHashMap<>();
      fate.put("pattern", pattern.text);
      fate.put("matches", pattern.matchCount());
      fate.put("method_match", pattern.methodMatch());
      patterns.add(fate);
      warnIfAbandoned(pattern, notes);
    }
    for (NamePattern pattern : selector.exclude) {
      warnIfAbandoned(pattern, notes);
    }
    description.put("patterns", patterns);
    if (selector.hasUnmatchedPattern()) {
      description.put("loaded_classes", transformer.loadedNames());
      description.put("own_packages", OwnPackages.ofThisJvm());
    }
    if (transformer.rewritesBoxes() && !JvmFlags.has("-XX:-EliminateAutoBox")) {
      notes.warn(
          "boxes",
          "The JIT may drop calls of valueOf on boxes, and their counts with them. Start the JVM"
              + " with -XX:-EliminateAutoBox for exact counts.");
    }
  }

  private static void warnIfAbandoned(NamePattern pattern, Notes notes) {
    if (pattern.abandonedAt() != null) {
      notes.warn(
          "pattern-abandoned",
          "The pattern "
              + pattern.text
              + " backtracked too long on "
              + pattern.abandonedAt()
              + " and has matched nothing since. Remove the nested repetition from it.");
    }
  }
}
