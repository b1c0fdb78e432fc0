package wrench.agent.config;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The agent's argument: {@code key=value} pairs between commas, with percent-encoded values. Spans
 * of time are milliseconds, and an interval of 0 switches its monitor off.
 */
public final class Options {
  private static final long MEGABYTE = 1 << 20;

  public final String output;
  public final String folder;

  /** The folder through which wrench steers a JVM that it launched, or null. */
  public final String control;

  public final boolean matchMethods;
  public final List<String> include;
  public final boolean includeChosen;
  public final List<String> exclude;
  public final Mode mode;
  public final String sampler;
  public final double budgetPercent;
  private final String budget;
  public final int stackDepth;
  public final long memoryBytes;
  public final long intervalMillis;
  public final long threadsMillis;
  public final long gcMillis;
  public final boolean survivors;
  public final boolean heap;
  public final String locks;
  public final long locksMillis;
  public final boolean requests;
  public final List<String> entryPoints;
  public final boolean sql;
  public final long delayMillis;
  public final long durationMillis;

  private final Map<String, List<String>> unread = new LinkedHashMap<>();

  /**
   * @throws IllegalArgumentException with a message for the user
   */
  public Options(String argument) {
    split(argument == null ? "" : argument);
    output = text("output", null);
    folder = text("folder", ".");
    control = text("control", null);
    unread.remove("hosted");
    matchMethods = choice("match", "class", "method").equals("method");
    mode =
        Mode.valueOf(
            choice("mode", "adaptive", "exact", "count", "sample", "off").toUpperCase(Locale.ROOT));
    sampler = choice("sampler", "auto", "async-profiler", "jfr");
    budgetPercent = percent("budget", 2);
    budget = Double.toString(budgetPercent).replaceFirst("\\.0$", "");
    List<String> given = all("include");
    includeChosen = given.isEmpty();
    include = includeChosen ? ownPackages(matchMethods) : given;
    exclude = all("exclude");
    stackDepth = (int) Math.min(number("stack_depth", 512, 1), 1000);
    long heapShare = Math.min(Runtime.getRuntime().maxMemory() / 8, 128 * MEGABYTE);
    memoryBytes = number("memory", Math.max(heapShare, 4 * MEGABYTE), 2 * MEGABYTE);
    intervalMillis = number("interval", 1000, 1);
    threadsMillis = number("threads", intervalMillis, 0);
    gcMillis = number("gc", intervalMillis, 0);
    heap = choice("heap", "false", "true").equals("true");
    survivors =
        (choice("survivors", "true", "false").equals("true") && mode.takesSamples()) || heap;
    locks = choice("locks", "contention", "trace", "off");
    locksMillis = number("locks_interval", intervalMillis, 1);
    entryPoints = all("entry_points");
    requests = flag("requests", mode.countsCalls() || !entryPoints.isEmpty());
    sql = flag("sql", mode.countsCalls());
    delayMillis = number("delay", 0, 0);
    durationMillis = number("duration", 0, 0);
    if (!unread.isEmpty()) {
      throw new IllegalArgumentException("unknown option " + unread.keySet().iterator().next());
    }
  }

  /** Whether classes that were rewritten for these options serve the others too. */
  public boolean rewritesLike(Options other) {
    return matchMethods == other.matchMethods
        && include.equals(other.include)
        && exclude.equals(other.exclude)
        && mode == other.mode
        && memoryBytes == other.memoryBytes
        && requests == other.requests
        && entryPoints.equals(other.entryPoints)
        && sql == other.sql
        && tracesLocks() == other.tracesLocks();
  }

  public boolean tracesLocks() {
    return locks.equals("trace");
  }

  /** The options under the names and in the forms of the config file. */
  public Map<String, Object> asConfig() {
    Map<String, Object> config = new LinkedHashMap<>();
    config.put("match", matchMethods ? "method" : "class");
    config.put("include", include);
    config.put("include_chosen", includeChosen);
    config.put("exclude", exclude);
    config.put("mode", mode.name().toLowerCase(Locale.ROOT));
    config.put("sampler", sampler);
    config.put("budget", budget + "%");
    config.put("stack_depth", stackDepth);
    config.put("memory", memoryBytes / 1024 + "KB");
    config.put("interval", intervalMillis + "ms");
    config.put("threads", threadsMillis == 0 ? Boolean.FALSE : threadsMillis + "ms");
    config.put("gc", gcMillis == 0 ? Boolean.FALSE : gcMillis + "ms");
    config.put("survivors", survivors);
    config.put("heap", heap);
    config.put("locks", locks);
    config.put("requests", requests);
    config.put("entry_points", entryPoints);
    config.put("sql", sql);
    config.put("delay", delayMillis == 0 ? null : delayMillis + "ms");
    config.put("duration", durationMillis == 0 ? null : durationMillis + "ms");
    return config;
  }

  private static List<String> ownPackages(boolean matchMethods) {
    List<String> patterns = new ArrayList<>();
    for (String ofClasses : OwnPackages.ofThisJvm()) {
      patterns.add(matchMethods ? "(?:" + ofClasses + ")\\.[^.]+" : ofClasses);
    }
    return patterns;
  }

  private void split(String argument) {
    for (String pair : argument.split(",")) {
      int equals = pair.indexOf('=');
      if (equals > 0) {
        String key = pair.substring(0, equals);
        String value = pair.substring(equals + 1).replace("+", "%2B");
        unread.putIfAbsent(key, new ArrayList<>());
        unread.get(key).add(URLDecoder.decode(value, StandardCharsets.UTF_8));
      } else if (!pair.isEmpty()) {
        throw new IllegalArgumentException("'" + pair + "' is not key=value; write a comma as %2C");
      }
    }
  }

  private List<String> all(String key) {
    List<String> values = unread.remove(key);
    return values == null ? List.of() : List.copyOf(values);
  }

  private String text(String key, String absent) {
    List<String> values = all(key);
    return values.isEmpty() ? absent : values.get(values.size() - 1);
  }

  /** The first of the allowed values is the default. */
  private String choice(String key, String... allowed) {
    String value = text(key, allowed[0]).toLowerCase(Locale.ROOT);
    if (!List.of(allowed).contains(value)) {
      throw new IllegalArgumentException(key + " must be one of " + String.join(", ", allowed));
    }
    return value;
  }

  private boolean flag(String key, boolean absent) {
    return choice(key, Boolean.toString(absent), Boolean.toString(!absent)).equals("true");
  }

  private double percent(String key, double absent) {
    String text = text(key, null);
    try {
      double value = text == null ? absent : Double.parseDouble(text);
      if (value >= 0 && value <= 100) {
        return value;
      }
    } catch (NumberFormatException notANumber) {
      // The message below covers it.
    }
    throw new IllegalArgumentException(key + " must be a number from 0 to 100");
  }

  private long number(String key, long absent, long least) {
    String text = text(key, null);
    try {
      long value = text == null ? absent : Long.parseLong(text);
      if (value >= least) {
        return value;
      }
    } catch (NumberFormatException notANumber) {
      // The message below covers it.
    }
    throw new IllegalArgumentException(key + " must be a whole number, at least " + least);
  }
}
