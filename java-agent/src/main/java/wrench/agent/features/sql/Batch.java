package wrench.agent.features.sql;

/** What has been added to one statement's batch. */
final class Batch {
  long size;

  /** Each distinct statement once, or null for a prepared one. */
  String text;

  private String last;

  void add(String statement) {
    size++;
    if (statement == null || statement.equals(last)) {
      return;
    }
    last = statement;
    if (text == null) {
      text = statement;
    } else if (text.length() < SqlLiterals.LONGEST && !text.contains(statement)) {
      text += "; " + statement;
    }
  }
}
