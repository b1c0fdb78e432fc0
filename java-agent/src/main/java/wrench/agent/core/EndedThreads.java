package wrench.agent.core;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The logs that no probe writes: those of ended threads, and of live ones that were only sampled.
 * Once many have ended, those whose names differ only in their numbers become one. Callers hold the
 * recording's lock. A log enters its new place before it leaves the old, so that a full heap can
 * leave it in two, but never in none.
 */
public final class EndedThreads {
  public static final String OTHERS = "[other threads]";

  private static final int MOST_APART = 500;
  private static final int MOST_GROUPS = 200;

  private final Recording recording;
  private final Map<Long, ThreadLog> onlySampled;
  private final Map<Long, ThreadLog> apart;
  private final Map<String, ThreadLog> groups = new LinkedHashMap<>();

  EndedThreads(Recording recording) {
    this(recording, new LinkedHashMap<>(), new LinkedHashMap<>());
  }

  EndedThreads(Recording recording, Map<Long, ThreadLog> onlySampled, Map<Long, ThreadLog> apart) {
    this.recording = recording;
    this.onlySampled = onlySampled;
    this.apart = apart;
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
    absorb(apart.get(log.id), log);
    absorb(onlySampled.get(log.id), log);
    apart.put(log.id, log);
    onlySampled.remove(log.id);
  }

  /** A thread can be sampled before its first probe, and so have another log. */
  void handOverTo(ThreadLog probed) {
    for (Map<Long, ThreadLog> logs : List.of(onlySampled, apart)) {
      absorb(logs.get(probed.id), probed);
      logs.remove(probed.id);
    }
  }

  private static void absorb(ThreadLog earlier, ThreadLog log) {
    if (earlier != null && earlier != log) {
      earlier.members = 0;
      earlier.foldInto(log);
    }
  }

  void foldIfMany() {
    boolean tight = !recording.budget.allows(0, (MemoryBudget.STACKS + MemoryBudget.THREADS) / 2);
    if (!apart.isEmpty() && (apart.size() > MOST_APART || tight || !groups.isEmpty())) {
      for (Iterator<ThreadLog> ended = apart.values().iterator(); ended.hasNext(); ) {
        ThreadLog log = ended.next();
        onlySampled.remove(log.id, log);
        fold(log);
        ended.remove();
      }
    }
  }

  /** The log of a thread with no state of the probes', which may have ended and been folded. */
  ThreadLog logFor(long id, String name, boolean virtual) {
    ThreadLog log = onlySampled.containsKey(id) ? onlySampled.get(id) : apart.get(id);
    ThreadLog group = log == null ? groups.get(pattern(name)) : null;
    if (group != null && (group.id == id || group.id == 0)) {
      return group;
    }
    if (log == null) {
      add(log = newLog(id, name, virtual));
      foldIfMany();
    }
    return log.current();
  }

  /** The same for a thread that is known to be alive, which keeps a log of its own. */
  ThreadLog logForLive(long id, String name, boolean virtual) {
    if (!onlySampled.containsKey(id)) {
      onlySampled.put(id, apart.containsKey(id) ? apart.get(id) : newLog(id, name, virtual));
    }
    apart.remove(id);
    ThreadLog log = onlySampled.get(id);
    log.name = name;
    return log;
  }

  /** The thread's last reading is in. */
  void ended(long id) {
    ThreadLog log = onlySampled.get(id);
    if (log != null) {
      add(log);
      foldIfMany();
    }
  }

  private ThreadLog newLog(long id, String name, boolean virtual) {
    ThreadLog log = new ThreadLog(recording, id);
    log.name = name;
    log.virtual = virtual;
    log.hasCpu = true;
    // Where probes run, the threads that met one are the members.
    log.members = recording.policy.timed == TimingPolicy.Timed.NOT_YET ? 1 : 0;
    log.charge(ThreadLog.BYTES);
    return log;
  }

  List<ThreadLog> list() {
    Set<ThreadLog> logs = new LinkedHashSet<>(onlySampled.values());
    logs.addAll(apart.values());
    logs.addAll(groups.values());
    return new ArrayList<>(logs);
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
