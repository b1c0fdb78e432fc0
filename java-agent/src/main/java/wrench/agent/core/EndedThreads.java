package wrench.agent.core;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The logs that no thread writes any more. Once there are many, those whose names differ only in
 * their numbers become one. Callers hold the recording's lock.
 */
public final class EndedThreads {
  public static final String OTHERS = "[other threads]";

  private static final int MOST_APART = 200;
  private static final int MOST_GROUPS = 200;

  private final Recording recording;
  private final Map<Long, ThreadLog> apart = new LinkedHashMap<>();
  private final Map<String, ThreadLog> groups = new LinkedHashMap<>();

  EndedThreads(Recording recording) {
    this.recording = recording;
  }

  /** The name with each run of digits as {@code #}. */
  public static String pattern(String name) {
    StringBuilder pattern = new StringBuilder();
    for (int i = 0; i < name.length(); i++) {
      if (!Character.isDigit(name.charAt(i))) {
        pattern.append(name.charAt(i));
      } else if (i == 0 || !Character.isDigit(name.charAt(i - 1))) {
        pattern.append('#');
      }
    }
    return pattern.toString();
  }

  /** After a full heap, this and {@link #foldIfMany} can be called again. */
  void add(ThreadLog log) {
    ThreadLog sampledEarlier = apart.get(log.id);
    if (sampledEarlier != null && sampledEarlier != log) {
      sampledEarlier.members = 0;
      sampledEarlier.foldInto(log);
    }
    apart.put(log.id, log);
  }

  void foldIfMany() {
    boolean tight = !recording.budget.allows(0, (MemoryBudget.STACKS + MemoryBudget.THREADS) / 2);
    if (!apart.isEmpty() && (apart.size() > MOST_APART || tight || !groups.isEmpty())) {
      for (Iterator<ThreadLog> ended = apart.values().iterator(); ended.hasNext(); ) {
        fold(ended.next());
        ended.remove();
      }
    }
  }

  /** Where samples of a thread go that has no live state. */
  ThreadLog logFor(long id, String name, boolean virtual) {
    ThreadLog log = apart.get(id);
    if (log == null) {
      log = groups.get(pattern(name));
    }
    if (log == null) {
      log = new ThreadLog(recording, id);
      log.name = name;
      log.virtual = virtual;
      log.hasCpu = !virtual;
      log.charge(ThreadLog.BYTES);
      add(log);
      foldIfMany();
    }
    return log.current();
  }

  List<ThreadLog> list() {
    List<ThreadLog> logs = new ArrayList<>(apart.values());
    logs.addAll(groups.values());
    return logs;
  }

  private void fold(ThreadLog log) {
    String pattern = pattern(log.name);
    if (groups.size() >= MOST_GROUPS && !groups.containsKey(pattern)) {
      pattern = OTHERS;
    }
    ThreadLog group = groups.putIfAbsent(pattern, log);
    if (group != null && group != log) {
      group.id = 0;
      group.name = pattern;
      log.foldInto(group);
      recording.notes.note(
          "threads-folded",
          "Many threads ended, so those whose names differ only in numbers are one row, such as"
              + " worker-#. Their counts are exact.");
    }
  }
}
