package wrench.agent.routes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import wrench.agent.core.ChangeTable;
import wrench.agent.hotspot.AtomicCounter;

/** Rows of figures that any thread may add to without a lock. Keys are compared by identity. */
public final class Totals {
  /** A row. Keys that its table does not have are null. */
  public static final class Row {
    public final ChangeTable table;
    public final String route;
    final Object first;
    final Object second;
    final Object third;

    /** The figures and, in a request's row, then how much of each its route has been given. */
    final AtomicLongArray figures;

    private Row next;

    private Row(
        ChangeTable table, String route, Object first, Object second, Object third, int length) {
      this.table = table;
      this.route = route;
      this.first = first;
      this.second = second;
      this.third = third;
      figures = new AtomicLongArray(length);
    }

    /** In the order of its table's columns. {@code owner} is its route or its request. */
    public Object[] values(Object owner) {
      Object[] values =
          Arrays.copyOf(new Object[] {0, owner, first, second, third}, table.columns.length);
      for (int i = table.keys; i < values.length; i++) {
        values[i] = figures.get(i - table.keys);
      }
      return values;
    }

    void add(long[] gains) {
      for (int i = table.figures() - 1; i >= 0; i--) {
        if (gains[i] != 0) {
          figures.getAndAdd(i, gains[i]);
        }
      }
    }

    /** Moves what has not been handed on into {@code gains}. Each unit goes to one caller. */
    boolean takeNew(long[] gains) {
      long any = 0;
      for (int count = table.figures(), i = 0; i < count; i++) {
        long given = figures.get(count + i);
        long now = figures.get(i);
        while (now != given && !figures.compareAndSet(count + i, given, now)) {
          given = figures.get(count + i);
          now = figures.get(i);
        }
        any |= gains[i] = now - given;
      }
      return any != 0;
    }
  }

  final AtomicCounter bytes = new AtomicCounter();

  private final AtomicReferenceArray<Row> buckets;
  private final boolean handsOn;

  Totals(int expectedRows, boolean handsOn) {
    buckets = new AtomicReferenceArray<>(Integer.highestOneBit(Math.max(expectedRows, 8)));
    this.handsOn = handsOn;
  }

  int bytesOfRow(ChangeTable table) {
    return 80 + 8 * length(table);
  }

  /** Null if it is not there and {@code make} is false. */
  Row row(
      ChangeTable table, String route, Object first, Object second, Object third, boolean make) {
    int hash = hash(hash(hash(hash(hash(0, table), route), first), second), third);
    int index = (hash ^ (hash >>> 16)) & (buckets.length() - 1);
    while (true) {
      Row head = buckets.get(index);
      for (Row row = head; row != null; row = row.next) {
        if (row.first == first
            && row.second == second
            && row.third == third
            && row.route == route
            && row.table == table) {
          return row;
        }
      }
      if (!make) {
        return null;
      }
      Row row = new Row(table, route, first, second, third, length(table));
      row.next = head;
      if (buckets.compareAndSet(index, head, row)) {
        return row;
      }
    }
  }

  public List<Row> rows() {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < buckets.length(); i++) {
      for (Row row = buckets.get(i); row != null; row = row.next) {
        rows.add(row);
      }
    }
    return rows;
  }

  private int length(ChangeTable table) {
    return table.figures() * (handsOn ? 2 : 1);
  }

  private static int hash(int seed, Object key) {
    return key == null ? seed : seed * 31 + System.identityHashCode(key);
  }
}
