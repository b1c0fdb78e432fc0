package wrench.agent.hotspot;

/** Tells from its dotted name whose a class is. */
public final class ClassNames {
  private static final String LOCKS = "java.util.concurrent.locks.";

  private ClassNames() {}

  /** Part of wrench or of its host, and so never shown to the user. */
  public static boolean isOwn(String name) {
    return isAgent(name) || isProbe(name) || name.startsWith("org.jpype.");
  }

  public static boolean isAgent(String name) {
    return name.startsWith("wrench.agent.");
  }

  public static boolean isProbe(String name) {
    return name.startsWith("java.lang.WrenchProbe");
  }

  public static boolean isJdk(String name) {
    return name.startsWith("java.")
        || name.startsWith("jdk.")
        || name.startsWith("sun.")
        || name.startsWith("com.sun.");
  }

  /** Whether a thread that is parked on an instance waits for one of the JDK's locks. */
  public static boolean isJdkLock(String name) {
    return name.startsWith(LOCKS)
        && (name.startsWith("Reentrant", LOCKS.length()) || name.endsWith(".StampedLock"));
  }
}
