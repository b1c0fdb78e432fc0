package wrench.agent.tools.flight;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jfr.EventType;
import jdk.jfr.consumer.RecordedEvent;

/** How the recorder was set. async-profiler states its settings before its first sample. */
final class Settings {
  private static final Set<String> OF_ASYNC_PROFILER =
      Set.of("version", "event", "interval", "wall", "alloc", "lock");
  private static final Pattern TIME = Pattern.compile("(\\d{1,18}) *(ns|us|ms|s)");
  private static final Map<String, Long> UNITS =
      Map.of("ns", 1L, "us", 1_000L, "ms", 1_000_000L, "s", 1_000_000_000L);

  private final Map<Long, String> types = new HashMap<>();
  private final Map<String, String> asyncProfiler = new HashMap<>();
  private final Map<String, TreeMap<Long, String>> histories = new HashMap<>();

  void name(List<EventType> all) {
    all.forEach(type -> types.put(type.getId(), type.getName()));
  }

  void add(RecordedEvent event, long moment) {
    String name = event.getString("name");
    String value = String.valueOf(event.getString("value"));
    if (OF_ASYNC_PROFILER.contains(name)) {
      asyncProfiler.put(name, value);
    } else {
      String key = types.get(event.getLong("id")) + '#' + name;
      histories.computeIfAbsent(key, absent -> new TreeMap<>()).put(moment, value);
    }
  }

  boolean hasApplicationEvents() {
    return types.values().stream().anyMatch(name -> !name.startsWith("jdk."));
  }

  boolean isAsyncProfiler() {
    return asyncProfiler.containsKey("version");
  }

  /** Null if async-profiler did not have the option. */
  String option(String name) {
    return asyncProfiler.get(name);
  }

  /** An option of async-profiler's, which writes 0 for its default. */
  long number(String name, long usual) {
    String text = asyncProfiler.getOrDefault(name, "");
    return text.matches("[1-9]\\d{0,17}") ? Long.parseLong(text) : usual;
  }

  boolean wasEnabled(String type) {
    return histories.getOrDefault(type + "#enabled", new TreeMap<>()).containsValue("true");
  }

  /** A time such as the period of {@code jdk.ExecutionSample} at a moment, or 0 if unknown. */
  long nanos(String type, String name, long moment) {
    TreeMap<Long, String> history = histories.getOrDefault(type + '#' + name, new TreeMap<>());
    long nanos = 0;
    for (Map.Entry<Long, String> change : history.entrySet()) {
      if (nanos > 0 && change.getKey() > moment) {
        break;
      }
      Matcher time = TIME.matcher(change.getValue());
      nanos = time.matches() ? Long.parseLong(time.group(1)) * UNITS.get(time.group(2)) : nanos;
    }
    return nanos;
  }
}
