package wrench.agent.output;

import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.ThreadSnapshot;

/** Takes the tables of a profile, one after another. */
public interface Tables {
  /** Each thread's figures at the moment of writing. */
  List<ThreadSnapshot> threads();

  /** Starts a table, and so ends the one before. */
  void table(String name, String... columns);

  /** Starts a table whose figures only add up. For {@link TableSource#writeTotals}. */
  default void totals(ChangeTable table) {
    table(table.name, table.columns);
  }

  /**
   * Adds a row of nulls, booleans, numbers, strings, lists and maps. A {@code Stack}, {@code
   * MethodInfo}, {@code ClassInfo} or {@code ThreadLog} becomes the index of its own row.
   */
  void row(Object... values);

  /** Sets a key of the recording's own object. */
  void describe(String key, Object value);
}
