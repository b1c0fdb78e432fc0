package wrench.agent.core;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;

/** Each row of the totals as it was last read, so that the next reading gives its change. */
final class LastTotals {
  private static final int ROW_BYTES = 112;

  /** More than stacks may take, and less than threads may. */
  private static final int PERCENT = (MemoryBudget.STACKS + MemoryBudget.THREADS) / 2;

  /** After its figures, each has the number of the reading that last saw it. */
  private final Map<ChangeKey, long[]> rows = new HashMap<>();

  private final MemoryBudget budget;
  private long reading;
  private long bytes;

  LastTotals(MemoryBudget budget) {
    this.budget = budget;
  }

  /** The rows of threads that were folded together are folded here too. */
  void beginReading() {
    reading++;
    for (ChangeKey key : rows.keySet().toArray(new ChangeKey[0])) {
      if (key.hasFolded()) {
        long[] last = rows.remove(key);
        long[] group = rows.putIfAbsent(new ChangeKey(key.table, key.parts, 0), last);
        for (int i = 0; group != null && i < key.table.figures(); i++) {
          group[i] += last[i];
        }
        release(group == null ? 0 : bytesOf(key));
      }
    }
  }

  /** Adds the row's change to the interval. False if there is no room to remember it. */
  boolean read(ChangeTable table, Object[] values, Interval into) {
    ChangeKey key = new ChangeKey(table, values, 0);
    long[] last = rows.get(key);
    if (last == null) {
      if (!budget.reserve(bytesOf(key), PERCENT)) {
        return false;
      }
      bytes += bytesOf(key);
      rows.put(key, last = new long[table.figures() + 1]);
    }
    long[] changes = null;
    for (int i = 0; i < table.figures(); i++) {
      Number value = (Number) values[table.keys + i];
      long now = value == null ? 0 : value.longValue();
      if (now != last[i]) {
        changes = changes == null ? new long[table.figures()] : changes;
        changes[i] = now - last[i];
        last[i] = now;
      }
    }
    last[table.figures()] = reading;
    if (changes != null && into != null) {
      into.add(key, changes, false);
    }
    return true;
  }

  /** A row that is gone has given its figures to another, such as that of the overflow. */
  void endReading(Interval into) {
    for (Iterator<Map.Entry<ChangeKey, long[]>> each = rows.entrySet().iterator();
        each.hasNext(); ) {
      Map.Entry<ChangeKey, long[]> row = each.next();
      long[] changes = new long[row.getKey().table.figures()];
      if (row.getValue()[changes.length] != reading) {
        for (int i = 0; i < changes.length; i++) {
          changes[i] = -row.getValue()[i];
        }
        if (into != null) {
          into.add(row.getKey(), changes, false);
        }
        release(bytesOf(row.getKey()));
        each.remove();
      }
    }
  }

  void clear() {
    rows.clear();
    release(bytes);
  }

  private void release(long freed) {
    bytes -= freed;
    budget.charge(-freed);
  }

  private static long bytesOf(ChangeKey key) {
    return ROW_BYTES + 8L * key.table.figures();
  }
}
