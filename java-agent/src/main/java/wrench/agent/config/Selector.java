package wrench.agent.config;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.hotspot.ClassNames;

/** Decides from dotted names which methods the user asked for. Exclude wins. */
public final class Selector {
  private static final ClassLoader PLATFORM = ClassLoader.getPlatformClassLoader();
  private static final ModuleLayer BOOT = ModuleLayer.boot();

  public final List<NamePattern> include;
  public final List<NamePattern> exclude;

  private final boolean matchMethods;
  private final boolean mayReachJdk;

  /**
   * @throws java.util.regex.PatternSyntaxException for a pattern that Java rejects
   */
  public Selector(boolean matchMethods, List<String> include, List<String> exclude) {
    this.matchMethods = matchMethods;
    this.include = compile(include);
    this.exclude = compile(exclude);
    boolean jdk = false;
    for (NamePattern pattern : this.include) {
      jdk |= pattern.mayReachJdk();
    }
    this.mayReachJdk = jdk;
  }

  public Selector(Options options) {
    this(options.matchMethods, options.include, options.exclude);
  }

  /** Whether a class of this loader and module is one of the JDK's own. */
  public static boolean isJdk(ClassLoader loader, Module module) {
    if (loader == null || loader == PLATFORM) {
      // What -Xbootclasspath/a adds is in no named module.
      return module == null || module.isNamed();
    }
    return module != null && module.isNamed()
        ? module.getLayer() == BOOT && module.getName().startsWith("jdk.")
        : loader.getClass().getName().equals("jdk.internal.reflect.DelegatingClassLoader");
  }

  public boolean mayReachJdk() {
    return mayReachJdk;
  }

  /** Whether any method of the class may be selected. If so, ask {@link #selectsMethod} of each. */
  public boolean considers(String className, boolean jdk) {
    return considers(className, jdk, true);
  }

  /** The same answer, without adding to the patterns' counts of matches. */
  public boolean mayConsider(String className, boolean jdk) {
    return considers(className, jdk, false);
  }

  public boolean hasUnmatchedPattern() {
    for (NamePattern pattern : include) {
      if (pattern.matchCount() == 0) {
        return true;
      }
    }
    return false;
  }

  private boolean considers(String className, boolean jdk, boolean counting) {
    if (ClassNames.isOwn(className) || (jdk && !mayReachJdk)) {
      return false;
    }
    if (!matchMethods) {
      return selects(className, className, jdk, counting);
    }
    for (NamePattern pattern : include) {
      if (reaches(pattern, className, jdk) && pattern.mayMatchMethodsOf(className)) {
        return true;
      }
    }
    return false;
  }

  /** For a class that {@link #considers} accepted. */
  public boolean selectsMethod(String className, String method, boolean jdk) {
    return !matchMethods || selects(className, className + '.' + method, jdk, true);
  }

  /** Whether the class's constructors are selected, should the class be loaded. */
  public boolean maySelectConstructorsOf(String className) {
    return selects(className, matchMethods ? className + ".<init>" : className, false, false);
  }

  /** Whether a pattern that has matched no class might match a method of this one. */
  public boolean wantsMethodNames(String className) {
    if (!matchMethods) {
      for (NamePattern pattern : include) {
        if (lacksHint(pattern) && pattern.mayMatchMethodsOf(className)) {
          return true;
        }
      }
    }
    return false;
  }

  /** Remembers the method for each pattern that would match it under {@code match: method}. */
  public void offerMethodName(String className, String method) {
    for (NamePattern pattern : include) {
      if (lacksHint(pattern) && pattern.matches(className + '.' + method)) {
        pattern.methodMatch = className + '.' + method;
      }
    }
  }

  private static boolean lacksHint(NamePattern pattern) {
    return pattern.matchCount() == 0 && pattern.methodMatch == null;
  }

  private boolean selects(String className, String name, boolean jdk, boolean counting) {
    boolean included = false;
    for (NamePattern pattern : include) {
      if (reaches(pattern, className, jdk) && pattern.matches(name)) {
        included = true;
        if (counting) {
          pattern.matches.incrementAndGet();
        }
      }
    }
    if (included) {
      for (NamePattern pattern : exclude) {
        if (pattern.matches(name)) {
          return false;
        }
      }
    }
    return included;
  }

  private static boolean reaches(NamePattern pattern, String className, boolean jdk) {
    return !jdk || pattern.spellsPackageOf(className);
  }

  private static List<NamePattern> compile(List<String> texts) {
    List<NamePattern> patterns = new ArrayList<>();
    for (String text : texts) {
      patterns.add(new NamePattern(text));
    }
    return patterns;
  }
}
