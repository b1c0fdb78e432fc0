package wrench.agent.tools.flight;

/** Thrown as soon as a table has more rows than a report could hold in memory. */
final class RowLimit extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MOST_ROWS = 5_000_000;

  private RowLimit(String what) {
    super("it has over " + MOST_ROWS / 1_000_000 + " million " + what);
  }

  static void check(int rows, String what) {
    if (rows > MOST_ROWS) {
      throw new RowLimit(what);
    }
  }
}
