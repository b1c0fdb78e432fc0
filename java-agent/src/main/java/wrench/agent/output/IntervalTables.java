package wrench.agent.output;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.Interval;
import wrench.agent.core.Recording;

/** Writes the intervals, and for each table of totals its changes in them. */
final class IntervalTables {
  /** A snapshot holds only the latest intervals, so that it costs no more as the run goes on. */
  private static final int MOST_ROWS_IN_A_SNAPSHOT = 50_000;

  private IntervalTables() {}

  static void write(Recording recording, Tables out) {
    if (recording.intervals.isGivenUp()) {
      recording.notes.note(
          "no-intervals",
          "There was no room to keep the figures by interval, so --from and --to cannot narrow"
              + " them. Raise `memory`, or narrow `include`.");
    }
    List<Interval> all = recording.intervals.list();
    int first = all.size();
    for (long rows = 0; first > 0; first--) {
      rows += all.get(first - 1).rows + 1;
      if (rows > MOST_ROWS_IN_A_SNAPSHOT && !recording.isStopped()) {
        break;
      }
    }
    List<Interval> written = all.subList(first, all.size());
    List<ChangeTable> tables = new ArrayList<>();
    out.table("intervals", "recording", "start_ns", "end_ns");
    for (Interval interval : written) {
      out.row(0, interval.startNanos, interval.endNanos);
      for (ChangeTable table : interval.tables) {
        if (!tables.contains(table)) {
          tables.add(table);
        }
      }
    }
    for (ChangeTable table : tables) {
      writeChanges(table, written, out);
    }
  }

  private static void writeChanges(ChangeTable table, List<Interval> intervals, Tables out) {
    String[] columns = new String[1 + table.columns.length];
    columns[0] = "interval";
    System.arraycopy(table.columns, 0, columns, 1, table.columns.length);
    out.table(table.name + "_changes", columns);
    for (int number = 0; number < intervals.size(); number++) {
      for (Interval.Reader row = intervals.get(number).read(table); row.next(); ) {
        Object[] values = new Object[columns.length];
        values[0] = number;
        System.arraycopy(row.key.parts, 0, values, 1, table.keys);
        for (int i = 0; i < row.changes.length; i++) {
          values[1 + table.keys + i] = row.changes[i];
        }
        out.row(values);
      }
    }
  }
}
