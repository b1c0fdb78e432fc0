package wrench.agent.tools.flight;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import wrench.agent.config.NamePattern;
import wrench.agent.config.Options;
import wrench.agent.config.OwnPackages;
import wrench.agent.config.Selector;
import wrench.agent.hotspot.ClassNames;
import wrench.agent.tools.flight.StackTable.Code;

/** Which of the recorded methods are the user's. */
final class Inclusion {
  /** Like any pattern that spells no package of the JDK, it leaves the JDK out. */
  private static final List<String> EVERYTHING = List.of(".*");

  private final Options options;
  private final StackTable stacks;
  private final List<String> include;
  private final Selector selector;

  Inclusion(Options options, RecordedJvm jvm, StackTable stacks, Notes notes) {
    this.options = options;
    this.stacks = stacks;
    include = options.includeChosen ? choose(jvm) : options.include;
    selector = new Selector(options.matchMethods, include, options.exclude);
    if (include == EVERYTHING) {
      notes.note(
          "all-included",
          "The recording does not show which packages are the application's, so every class"
              + " outside the JDK is included (--include chooses others).");
    }
  }

  boolean has(Code code) {
    return selects(selector, code);
  }

  /** After {@link #has} was asked of every method, which counts the matches. */
  void describe(Map<String, Object> recording) {
    Map<String, Object> config = new LinkedHashMap<>();
    config.put("mode", "sample");
    config.put("match", options.matchMethods ? "method" : "class");
    config.put("include", include);
    config.put("include_chosen", options.includeChosen && include != EVERYTHING);
    config.put("exclude", options.exclude);
    recording.put("config", config);
    if (options.includeChosen) {
      return;
    }
    List<Object> patterns = new ArrayList<>();
    for (NamePattern pattern : selector.include) {
      patterns.add(
          Map.of("pattern", include.get(patterns.size()), "matches", pattern.matchCount()));
    }
    recording.put("patterns", patterns);
    if (selector.hasUnmatchedPattern()) {
      Set<String> classes = new TreeSet<>();
      stacks.codes().stream().filter(code -> code.isJava).forEach(c -> classes.add(c.className));
      recording.put("loaded_classes", classes);
    }
  }

  /** By the command, which may name a jar that is not here, or else by a sampled {@code main}. */
  private List<String> choose(RecordedJvm jvm) {
    String first = jvm.command == null ? "" : jvm.command.split(" ", 2)[0];
    String jar = jvm.file(first).getPath();
    List<List<String>> candidates = new ArrayList<>();
    candidates.add(
        first.matches(".*\\.[jw]ar")
            ? OwnPackages.patterns(jar, jar)
            : OwnPackages.patterns("", first.substring(first.indexOf('/') + 1)));
    for (Code code : stacks.codes()) {
      if (code.isJava && code.name.equals("main") && code.descriptor.endsWith("String;)V")) {
        candidates.add(OwnPackages.patterns("", code.className));
      }
    }
    for (List<String> patterns : candidates) {
      Selector trial = new Selector(false, patterns, List.of());
      // Spring Boot's launcher is not the application, which its jar would have shown.
      if (!patterns.contains("org\\.springframework\\.boot\\..*")
          && stacks.codes().stream().anyMatch(code -> selects(trial, code))) {
        List<String> chosen = new ArrayList<>();
        patterns.forEach(each -> chosen.add(options.matchMethods ? ofMethods(each) : each));
        return chosen;
      }
    }
    return EVERYTHING;
  }

  private static String ofMethods(String classes) {
    return "(?:" + classes + ")\\.[^.]+";
  }

  private static boolean selects(Selector selector, Code code) {
    boolean jdk = ClassNames.isJdk(code.className);
    return code.isJava
        && selector.considers(code.className, jdk)
        && selector.selectsMethod(code.className, code.name, jdk);
  }
}
