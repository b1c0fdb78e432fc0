package wrench.agent.tools.flight;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/** Figures by interval, thread, class and stack: a cumulative table together with its changes. */
final class Sums {
  static final int NO_CLASS = -1;

  static final class Key {
    final int interval;
    final int thread;
    final int type;
    final int stack;

    Key(int interval, int thread, int type, int stack) {
      this.interval = interval;
      this.thread = thread;
      this.type = type;
      this.stack = stack;
    }

    @Override
    public int hashCode() {
      return ((stack * 1021 + interval) * 1021 + thread) * 1021 + type;
    }

    @Override
    public boolean equals(Object other) {
      Key key = (Key) other;
      return stack == key.stack
          && interval == key.interval
          && thread == key.thread
          && type == key.type;
    }
  }

  private final Map<Key, long[]> figures = new LinkedHashMap<>();
  private final int width;

  Sums(int width) {
    this.width = width;
  }

  long[] at(Key key) {
    RowLimit.check(figures.size(), "combinations of thread, stack and interval");
    return figures.computeIfAbsent(key, absent -> new long[width]);
  }

  boolean isEmpty() {
    return figures.isEmpty();
  }

  void forEach(BiConsumer<Key, long[]> action) {
    figures.forEach(action);
  }

  /** The columns are those of the key without its interval, and then the figures. */
  void write(TableWriter out, String table, String columns) {
    Sums totals = new Sums(width);
    out.table(table + "_changes", "interval " + columns);
    forEach(
        (key, change) -> {
          out.row(row(key, change));
          long[] total = totals.at(new Key(0, key.thread, key.type, key.stack));
          Arrays.setAll(total, i -> total[i] + change[i]);
        });
    out.table(table, columns);
    totals.forEach(
        (key, total) -> {
          Object[] row = row(key, total);
          out.row(Arrays.copyOfRange(row, 1, row.length));
        });
  }

  private Object[] row(Key key, long[] values) {
    Object[] place =
        key.type == NO_CLASS
            ? new Object[] {key.interval, key.thread, key.stack}
            : new Object[] {key.interval, key.thread, key.type, key.stack};
    Object[] row = Arrays.copyOf(place, place.length + width);
    for (int i = 0; i < width; i++) {
      row[place.length + i] = values[i];
    }
    return row;
  }
}
