package wrench.agent.features;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.MemoryBudget;

/**
 * LogEntry over consecutive stretches of time. A row is a start, an end and the figures. When there
 * are too many rows, short neighbours become one, so sums stay exact while detail thins.
 */
public class History {
  public static final int FROM = 0;
  public static final int TO = 1;
  public static final int FIGURES = 2;
  public static final int ROW_BYTES = 88;

  public final List<long[]> rows = new ArrayList<>(2);

  private final MemoryBudget budget;
  private long grain;
  private int charged;

  public History(MemoryBudget budget) {
    this.budget = budget;
  }

  /** Takes the row for its own. The newest keeps its detail, for the live view. */
  public final void add(long[] row, int mostRows) {
    int size = rows.size();
    if (size > 0 && alike(rows.get(size - 1), row)) {
      join(rows.get(size - 1), row);
      return;
    }
    if (size > 1 && fitInGrain(rows.get(size - 2), rows.get(size - 1))) {
      join(rows.get(size - 2), rows.remove(size - 1));
    }
    rows.add(row);
    thinTo(mostRows);
  }

  public final void thinTo(int mostRows) {
    while (rows.size() > Math.max(mostRows, 2)) {
      long length = rows.get(rows.size() - 1)[TO] - rows.get(0)[FROM];
      grain = Math.max(2 * grain, length / rows.size() + 1);
      int kept = 0;
      for (int i = 1; i < rows.size(); i++) {
        if (i < rows.size() - 1 && fitInGrain(rows.get(kept), rows.get(i))) {
          join(rows.get(kept), rows.get(i));
        } else {
          rows.set(++kept, rows.get(i));
        }
      }
      rows.subList(kept + 1, rows.size()).clear();
    }
    budget.charge((long) ROW_BYTES * (rows.size() - charged));
    charged = rows.size();
  }

  public final void discard() {
    rows.clear();
    thinTo(0);
  }

  /** Whether joining the rows would lose nothing. */
  public boolean alike(long[] earlier, long[] later) {
    return false;
  }

  public void join(long[] earlier, long[] later) {
    earlier[TO] = Math.max(earlier[TO], later[TO]);
    for (int i = FIGURES; i < earlier.length; i++) {
      earlier[i] += later[i];
    }
  }

  private boolean fitInGrain(long[] earlier, long[] later) {
    return later[TO] - earlier[FROM] <= grain;
  }
}
