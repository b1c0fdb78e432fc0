package wrench.agent.config;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One of the user's regexes, with a bound on the work that it may do while a class loads. */
public final class NamePattern {
  /** Ample for any name, unless the pattern backtracks badly. */
  private static final int STEPS_A_NAME = 20_000;

  /** What all names together may take beyond that: about a tenth of a second. */
  private static final int SPARE_STEPS = 10_000_000;

  private static final Abandoned ABANDONED = new Abandoned();
  private static final Set<String> JDK_WORDS =
      Set.of("java", "javax", "jdk", "sun", "w3c", "xml", "ietf", "jcp", "netscape");

  public final String text;
  final AtomicInteger matches = new AtomicInteger();
  volatile String methodMatch;

  private final Pattern pattern;
  private final Set<String> words;
  private final AtomicInteger spareSteps = new AtomicInteger(SPARE_STEPS);
  private volatile String abandonedAt;

  public NamePattern(String text) {
    this.text = text;
    this.pattern = Pattern.compile(text);
    this.words = new HashSet<>(Arrays.asList(text.split("\\\\[QE]|\\W")));
  }

  /** How many classes, or methods under {@code match: method}, it matched before exclusion. */
  public int matchCount() {
    return matches.get();
  }

  /** A method that it would match under {@code match: method}, or null. */
  public String methodMatch() {
    return methodMatch;
  }

  /** The name on which it backtracked so long that it has matched nothing since, or null. */
  public String abandonedAt() {
    return abandonedAt;
  }

  public boolean matches(String name) {
    return test(name, false);
  }

  public boolean mayMatchMethodsOf(String className) {
    return test(className + '.', true);
  }

  boolean mayReachJdk() {
    for (String word : words) {
      if (JDK_WORDS.contains(word)) {
        return true;
      }
    }
    return false;
  }

  /** Whether it names the first two parts of the class's package, as {@code java\.util} does. */
  boolean spellsPackageOf(String className) {
    int first = className.indexOf('.');
    int second = className.indexOf('.', first + 1);
    return second > 0
        && words.contains(className.substring(0, first))
        && words.contains(className.substring(first + 1, second));
  }

  private boolean test(String name, boolean asPrefix) {
    if (abandonedAt != null) {
      return false;
    }
    try {
      MeteredText metered = new MeteredText(name, STEPS_A_NAME + spareSteps.get());
      Matcher matcher = pattern.matcher(metered);
      boolean matched = matcher.matches() || (asPrefix && matcher.hitEnd());
      if (metered.steps > STEPS_A_NAME) {
        spareSteps.addAndGet(STEPS_A_NAME - metered.steps);
      }
      return matched;
    } catch (Abandoned tooLong) {
      abandonedAt = name;
      return false;
    }
  }

  private static final class MeteredText implements CharSequence {
    private final String text;
    private final int mostSteps;
    int steps;

    MeteredText(String text, int mostSteps) {
      this.text = text;
      this.mostSteps = mostSteps;
    }

    @Override
    public char charAt(int index) {
      if (++steps > mostSteps) {
        throw ABANDONED;
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }

  private static final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;

    Abandoned() {
      super(null, null, false, false);
    }
  }
}
