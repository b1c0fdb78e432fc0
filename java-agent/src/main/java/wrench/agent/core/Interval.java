package wrench.agent.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How the totals changed between two moments, packed: most changes are small or 0. */
public final class Interval {
  /** From the start of the recording. */
  public long startNanos;

  public long endNanos;
  public int rows;
  public final List<ChangeTable> tables = new ArrayList<>();

  /** For each row its table, and then its key. */
  private Object[] names = new Object[0];

  private int namesUsed;
  private byte[] figures = new byte[0];
  private int figuresUsed;
  private boolean mayRepeat;

  /** Goes through the rows. */
  public final class Reader {
    public ChangeKey key;
    public long[] changes;

    private int name;
    private int figure;
    private ChangeTable only;

    public boolean next() {
      while (only != null && name < namesUsed && names[name] != only) {
        ChangeTable other = (ChangeTable) names[name];
        name += 1 + other.keys;
        for (int left = other.figures(); left > 0; ) {
          left -= figures[figure++] < 0 ? 0 : 1;
        }
      }
      if (name == namesUsed) {
        return false;
      }
      ChangeTable table = (ChangeTable) names[name];
      key = new ChangeKey(table, names, name + 1);
      name += 1 + table.keys;
      changes = new long[table.figures()];
      for (int i = 0; i < changes.length; i++) {
        long coded = 0;
        for (int shift = 0; shift == 0 || figures[figure - 1] < 0; shift += 7) {
          coded |= (figures[figure++] & 0x7FL) << shift;
        }
        changes[i] = (coded >>> 1) ^ -(coded & 1);
      }
      return true;
    }
  }

  Interval(long startNanos, long endNanos) {
    this.startNanos = startNanos;
    this.endNanos = endNanos;
  }

  /** The rows of one table, or of all for null. */
  public Reader read(ChangeTable only) {
    Reader reader = new Reader();
    reader.only = only;
    return reader;
  }

  long bytes() {
    return 160 + 8L * names.length + figures.length;
  }

  void add(ChangeKey key, long[] changes, boolean repeats) {
    if (namesUsed + 1 + key.parts.length > names.length) {
      names = Arrays.copyOf(names, 2 * names.length + 1 + key.parts.length);
    }
    if (figuresUsed + 10 * changes.length > figures.length) {
      figures = Arrays.copyOf(figures, 2 * figures.length + 10 * changes.length);
    }
    if (!tables.contains(key.table)) {
      tables.add(key.table);
    }
    names[namesUsed++] = key.table;
    for (Object part : key.parts) {
      names[namesUsed++] = part;
    }
    for (long change : changes) {
      long coded = (change << 1) ^ (change >> 63);
      for (; (coded & ~0x7FL) != 0; coded >>>= 7) {
        figures[figuresUsed++] = (byte) (coded | 0x80);
      }
      figures[figuresUsed++] = (byte) coded;
    }
    rows++;
    mayRepeat |= repeats;
  }

  /** The same with each row once, and no room to spare. */
  Interval tidied() {
    if (mayRepeat) {
      return joined(List.of(this));
    }
    names = names.length == namesUsed ? names : Arrays.copyOf(names, namesUsed);
    figures = figures.length == figuresUsed ? figures : Arrays.copyOf(figures, figuresUsed);
    return this;
  }

  static Interval joined(List<Interval> neighbours) {
    Map<ChangeKey, long[]> sums = new HashMap<>();
    for (Interval interval : neighbours) {
      for (Reader row = interval.read(null); row.next(); ) {
        long[] sum = sums.putIfAbsent(row.key, row.changes);
        for (int i = 0; sum != null && i < sum.length; i++) {
          sum[i] += row.changes[i];
        }
      }
    }
    Interval joined =
        new Interval(neighbours.get(0).startNanos, neighbours.get(neighbours.size() - 1).endNanos);
    for (Map.Entry<ChangeKey, long[]> sum : sums.entrySet()) {
      joined.add(sum.getKey(), sum.getValue(), false);
    }
    return joined.tidied();
  }
}
