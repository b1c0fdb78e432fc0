package wrench.agent.core;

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

  public int figures() {
    return columns.length - keys;
  }
}
