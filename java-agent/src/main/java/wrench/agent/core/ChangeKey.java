package wrench.agent.core;

import java.util.Arrays;

/** Names one row of a table of totals. */
public final class ChangeKey {
  public final ChangeTable table;
  public final Object[] parts;

  /**
   * Takes the first of the values, with each thread's log as the one that holds its figures now.
   */
  ChangeKey(ChangeTable table, Object[] values, int from) {
    this.table = table;
    parts = Arrays.copyOfRange(values, from, from + table.keys);
    for (int i = 0; i < parts.length; i++) {
      parts[i] = parts[i] instanceof ThreadLog ? ((ThreadLog) parts[i]).current() : parts[i];
    }
  }

  boolean hasFolded() {
    for (Object part : parts) {
      if (part instanceof ThreadLog && ((ThreadLog) part).current() != part) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ChangeKey
        && ((ChangeKey) other).table == table
        && Arrays.equals(((ChangeKey) other).parts, parts);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(parts);
  }
}
