package wrench.agent.tools.flight;

import java.io.File;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jdk.jfr.consumer.RecordedEvent;
import wrench.agent.config.Mode;
import wrench.agent.config.Options;

/** The process that was recorded. Its options are left out, since they hold system properties. */
final class RecordedJvm {
  private static final Pattern RELEASE = Pattern.compile("\\((\\d[^()]*)\\), built");

  String command;
  Long maxHeapBytes;

  /** By the version's text, as async-profiler and the JVM each have their own idea of both. */
  private final Map<String, Long> starts = new HashMap<>();

  private String name;
  private String version;
  private Long pid;
  private Java8Label label;

  void addName(String recordingName) {
    Java8Label found = Java8Label.in(recordingName);
    if (found != null) {
      label = found;
      command = command == null ? found.main : command;
      name = found.jvmName;
      version = found.version;
    }
  }

  /** The reader's own patterns go before those that wrench recorded with. */
  Options options(String patterns) {
    if (label == null) {
      return new Options(patterns);
    }
    boolean replaced = ("," + patterns).contains(",include=");
    String kept = label.options.replaceAll("(^|,)(include|exclude|match)=[^,]*", "");
    return new Options((replaced ? kept : label.options) + "," + patterns);
  }

  /** A file that the JVM named. Only wrench's recordings tell its working folder. */
  File file(String path) {
    File file = new File(path);
    return label == null || file.isAbsolute() ? file : new File(label.workingFolder, path);
  }

  void explain(Options options, Settings settings, Notes notes) {
    if (label != null && options.mode != Mode.SAMPLE && options.mode != Mode.OFF) {
      notes.warn("java-8", "Java 8 gives samples only. Counts need Java 11 or later.");
    }
    if (label != null && settings.hasApplicationEvents()) {
      notes.warn(
          "jfr-events",
          "On Java 8, wrench's flight recording turned on the application's own events, and its"
              + " file holds them. On Java 11 or later they stay off.");
    }
  }

  void addProcess(RecordedEvent event) {
    Long stated = event.hasField("pid") ? Long.valueOf(event.getLong("pid")) : null;
    String text = String.valueOf(event.getString("jvmVersion"));
    long start = event.getLong("jvmStartTime");
    if (starts.computeIfAbsent(text, first -> start) != start
        || (pid != null && !pid.equals(stated))) {
      throw new IllegalArgumentException("it joins the recordings of several JVMs");
    }
    Matcher release = RELEASE.matcher(text);
    version = release.find() ? release.group(1) : text;
    pid = stated;
    name = event.getString("jvmName");
    command = event.getString("javaArguments");
  }

  void describe(Map<String, Object> recording, Intervals intervals) {
    Map<String, Object> jvm = new LinkedHashMap<>();
    jvm.put("name", name);
    jvm.put("version", version);
    jvm.put("max_heap_bytes", maxHeapBytes);
    if (label != null) {
      recording.put("host", label.host.isEmpty() ? null : label.host);
      pid = label.pid == 0 ? pid : Long.valueOf(label.pid);
    }
    // Two dumps of one recording share this, so a merge counts only the later.
    recording.put("id", "jfr-" + pid + "-" + intervals.epochNanos);
    recording.put("pid", pid);
    recording.put("command", command);
    recording.put("jvm", jvm);
    recording.put("origin", "flight-recording");
    recording.put("started_ms", intervals.epochNanos / 1_000_000);
    recording.put("duration_ns", intervals.duration);
    recording.put("state", "final");
  }
}
