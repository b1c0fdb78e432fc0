package wrench.agent.features.sql;

import java.util.Arrays;

/** Remembers the latest statements without their literals, since most come again and again. */
final class SqlTexts {
  private static final class Known {
    final String given;
    final String clean;

    Known(String given, String clean) {
      this.given = given;
      this.clean = clean;
    }
  }

  private final Known[] known = new Known[512];

  String withoutLiterals(String sql) {
    if (sql.length() > 2 * SqlLiterals.LONGEST) {
      return SqlLiterals.without(sql);
    }
    int place = sql.hashCode() & (known.length - 1);
    Known entry = known[place];
    if (entry == null || !entry.given.equals(sql)) {
      known[place] = entry = new Known(sql, SqlLiterals.without(sql));
    }
    return entry.clean;
  }

  void clear() {
    Arrays.fill(known, null);
  }
}
