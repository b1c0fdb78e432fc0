package wrench.agent.features.threads;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wrench.agent.features.History;
import wrench.agent.output.Tables;

/** Writes the three tables of the watched threads. */
final class ThreadTables {
  private static final String[] METERS = {
    "cpu_ns", "blocked_count", "blocked_ns", "waited_count", "waited_ns", "allocated_bytes"
  };

  private ThreadTables() {}

  /** Live threads' open intervals end at {@code openUntil}; -1 if none is open. */
  static void write(Tables tables, List<WatchedThread> threads, long openUntil) {
    tables.table(
        "watched_threads",
        withMeters(
            "recording",
            "key",
            "id",
            "name",
            "members",
            "own",
            "state",
            "started_ns",
            "ended_ns",
            "partial"));
    for (int key = 0; key < threads.size(); key++) {
      WatchedThread thread = threads.get(key);
      Object[] head = {
        0,
        key,
        thread.id == 0 ? null : thread.id,
        thread.name,
        thread.members,
        thread.own,
        thread.state.name(),
        thread.startedAt,
        thread.endedAt < 0 ? null : thread.endedAt,
        thread.partial
      };
      tables.row(withFigures(head, thread, thread.totals, 0));
    }
    tables.table("thread_intervals", withMeters("recording", "key", "from_ns", "to_ns"));
    for (int key = 0; key < threads.size(); key++) {
      WatchedThread thread = threads.get(key);
      List<long[]> rows = new ArrayList<>(thread.intervals.rows);
      if (openUntil >= 0 && thread.endedAt < 0) {
        rows.add(thread.openInterval(openUntil));
      }
      for (long[] row : rows) {
        Object[] head = {0, key, row[History.FROM], row[History.TO]};
        tables.row(withFigures(head, thread, row, History.FIGURES));
      }
    }
    tables.table(
        "thread_states",
        "recording",
        "key",
        "from_ns",
        "to_ns",
        "running_ns",
        "blocked_ns",
        "waiting_ns");
    for (int key = 0; key < threads.size(); key++) {
      for (long[] row : threads.get(key).states.rows) {
        tables.row(0, key, row[0], row[1], row[2], row[3], row[4]);
      }
    }
  }

  private static String[] withMeters(String... head) {
    String[] columns = Arrays.copyOf(head, head.length + METERS.length);
    System.arraycopy(METERS, 0, columns, head.length, METERS.length);
    return columns;
  }

  private static Object[] withFigures(Object[] head, WatchedThread of, long[] figures, int first) {
    Object[] row = Arrays.copyOf(head, head.length + METERS.length);
    for (int i = 0; i < METERS.length; i++) {
      row[head.length + i] = of.totals[i] < 0 ? null : figures[first + i];
    }
    return row;
  }
}
