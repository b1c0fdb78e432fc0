package wrench.agent.core;

import java.util.Arrays;

/** A table of totals whose changes are kept: its first columns name a row, and the rest add up. */
public final class ChangeTable {
  public final String name;
  public final int keys;
  public final String[] columns;

  public ChangeTable(String name, int keys, String... columns) {
    this.name = name;
    this.keys = keys;
    this.columns = columns;
  }

  /** The same figures, in rows that other columns name. */
  public ChangeTable keyedBy(String otherName, String... otherKeys) {
    String[] all = Arrays.copyOf(otherKeys, otherKeys.length + figures());
    System.arraycopy(columns, keys, all, otherKeys.length, figures());
    return new ChangeTable(otherName, otherKeys.length, all);
  }

  public int figures() {
    return columns.length - keys;
  }
}
