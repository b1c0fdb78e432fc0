package wrench.agent.features.sql;

import java.util.Locale;

/**
 * Replaces a statement's literals by {@code ?}, and drops its comments. Where dialects would read
 * the text differently, it hides the more.
 */
final class SqlLiterals {
  static final int LONGEST = 2000;
  private static final String[] WORDS_BEFORE_NAMES = {
    "from", "join", "into", "update", "table", "set", "as", "order by", "group by"
  };

  private final String sql;
  private final StringBuilder out = new StringBuilder();
  private int at;

  /** Whether this is an insert's list of columns. */
  private boolean amongColumns;

  private SqlLiterals(String sql) {
    this.sql = sql;
  }

  static String without(String sql) {
    SqlLiterals reader = new SqlLiterals(sql);
    while (reader.at < sql.length() && reader.out.length() <= LONGEST) {
      reader.token();
    }
    String text = reader.out.toString().trim();
    boolean whole = reader.at >= sql.length() && text.length() <= LONGEST;
    return whole ? text : text.substring(0, Math.min(text.length(), LONGEST)) + "…";
  }

  private void token() {
    char first = sql.charAt(at);
    if (Character.isWhitespace(first)) {
      space(at + 1);
    } else if (sql.startsWith("--", at) || sql.startsWith("//", at) || isHashComment()) {
      space(afterLineComment());
    } else if (sql.startsWith("/*", at)) {
      space(afterComment());
    } else if (sql.startsWith("'''", at)) {
      literal(sql.length()); // it opens a long string in BigQuery
    } else if (first == '\'') {
      literal(afterQuoted(at));
    } else if (first == '"' || first == '`') {
      quotedName(afterQuoted(at));
    } else if (first == '$' && charAt(afterWord(at + 1, false)) == '$') {
      String tag = sql.substring(at, afterWord(at + 1, false) + 1);
      literal(after(tag, at + tag.length()));
    } else if (first == '$' && isDigit(charAt(at + 1))) {
      at++; // a parameter, or money in SQL Server
      literal(afterNumber());
    } else if (isDigit(first) || (first == '.' && isDigit(charAt(at + 1)))) {
      literal(afterNumber());
    } else if (afterWord(at, true) > at) {
      word(afterWord(at, true));
    } else if (first == '[' && quotesBefore(after("]", at)) % 2 == 1) {
      literal(sql.length()); // a name with a quote in SQL Server, and an array elsewhere
    } else if (first == '?') {
      literal(at + 1);
    } else {
      amongColumns &= first != ')';
      out.append(sql.charAt(at++));
      foldRows();
    }
  }

  /** MySQL's. PostgreSQL has operators with that sign, and SQL Server names. */
  private boolean isHashComment() {
    char next = charAt(at + 1);
    boolean isName =
        (at > 0 && Character.isLetter(sql.charAt(at - 1)))
            || (Character.isLetter(next) && followsWordForName());
    return sql.charAt(at) == '#' && next != '>' && next != '-' && !isName;
  }

  private void word(int end) {
    String word = sql.substring(at, end);
    if (charAt(end) == '\'' && isAny(word, "q", "nq")) {
      int kind = "[({<".indexOf(charAt(end + 1));
      literal(after((kind < 0 ? charAt(end + 1) : "])}>".charAt(kind)) + "'", end + 2));
    } else if (charAt(end) == '\'' && isAny(word, "n", "e", "x", "b")) {
      literal(afterQuoted(end));
    } else if (isAny(word, "true", "false")) {
      literal(end);
    } else if (isAny(word, "password", "identified") && isAccount()) {
      out.append(word).append(" ?");
      at = sql.length();
    } else {
      amongColumns |= isAny(word, "insert") && out.length() == 0;
      amongColumns &= !isAny(word, "values", "value", "select", "set");
      out.append(word);
      at = end;
    }
  }

  /** Such a statement may give a password with no quotes at all. */
  private boolean isAccount() {
    for (String start : new String[] {"create ", "alter ", "grant ", "set ", "administer "}) {
      if (out.length() >= start.length()
          && out.substring(0, start.length()).equalsIgnoreCase(start)) {
        String text = out.toString().toLowerCase(Locale.ROOT);
        return !text.contains(" table ") && !text.contains(" index ") && !text.contains(" view ");
      }
    }
    return false;
  }

  /** MySQL and SQLite read double quotes as a string, so they stay only where a name must be. */
  private void quotedName(int end) {
    int next = afterAny(" ", end);
    char compared = charAt(afterAny(" =<>!", next));
    boolean isName =
        charAt(end - 1) == sql.charAt(at)
            && afterWord(at + 1, true) == end - 1
            && (sql.charAt(at) == '`'
                || amongColumns
                || endsWith(".")
                || charAt(next) == '.'
                || ("=<>!".indexOf(charAt(next)) >= 0 && "?$'0123456789".indexOf(compared) >= 0)
                || (followsWordForName() && !isArgument()));
    if (isName) {
      out.append(sql, at, end);
      at = end;
    } else {
      literal(end);
    }
  }

  private boolean followsWordForName() {
    for (String word : WORDS_BEFORE_NAMES) {
      if (endsWith(" " + word + " ")
          || (out.length() == word.length() + 1 && endsWith(word + " "))) {
        return !endsWith("distinct from ");
      }
    }
    return false;
  }

  /** Whether the innermost open bracket is a function's. */
  private boolean isArgument() {
    for (int depth = 0, i = out.length() - 1; i > 0; i--) {
      depth += out.charAt(i) == ')' ? 1 : out.charAt(i) == '(' ? -1 : 0;
      if (depth < 0) {
        return !out.substring(i + 1).stripLeading().regionMatches(true, 0, "select ", 0, 7);
      }
    }
    return false;
  }

  /** A list after {@code in} is one mark, whatever its length. */
  private void literal(int end) {
    at = end;
    if (endsWith("-") && out.length() > 1 && "(=,<> ".indexOf(out.charAt(out.length() - 2)) >= 0) {
      out.setLength(out.length() - 1);
    }
    for (String list : new String[] {"in (?, ", "in (?,", "in(?, ", "in(?,"}) {
      if (endsWith(" " + list)) {
        out.setLength(out.lastIndexOf(","));
        return;
      }
    }
    out.append('?');
  }

  /** So are the rows of an insert. */
  private void foldRows() {
    int open = endsWith("?)") ? out.lastIndexOf("(") : -1;
    if (open > 0) {
      String row = out.substring(open);
      for (String between : new String[] {", ", ","}) {
        if (endsWith(row + between + row)) {
          out.setLength(open - between.length());
          return;
        }
      }
    }
  }

  private void space(int end) {
    at = end;
    out.append(out.length() == 0 || endsWith(" ") ? "" : " ");
  }

  /** A backslash before a quote ends the string in some dialects only, so the rest is hidden. */
  private int afterQuoted(int open) {
    char quote = sql.charAt(open);
    for (int i = open + 1; i < sql.length(); i++) {
      if (sql.charAt(i) == quote) {
        if (sql.charAt(i - 1) == '\\' && !(i == open + 2 && endsWith("escape "))) {
          break;
        }
        if (charAt(++i) != quote) {
          return i;
        }
      }
    }
    return sql.length();
  }

  /** Where only some dialects see a comment, a string may begin in it and go on below. */
  private int afterLineComment() {
    int end = after("\n", at);
    boolean isCertain = sql.startsWith("-- ", at);
    return isCertain || quotesBefore(end) == 0 ? end : sql.length();
  }

  private int quotesBefore(int end) {
    int quotes = 0;
    for (int i = at; i < end; i++) {
      quotes += sql.charAt(i) == '\'' ? 1 : 0;
    }
    return quotes;
  }

  private int afterAny(String letters, int from) {
    while (letters.indexOf(charAt(from)) >= 0) {
      from++;
    }
    return from;
  }

  /** Comments nest in some dialects only, and the end is in doubt if one holds another. */
  private int afterComment() {
    int end = after("*/", at + 2);
    int inner = sql.indexOf("/*", at + 2);
    return inner >= 0 && inner < end - 1 ? sql.length() : end;
  }

  private int afterNumber() {
    int end = at;
    while (Character.isLetterOrDigit(charAt(end))
        || "._".indexOf(charAt(end)) >= 0
        || ("+-".indexOf(charAt(end)) >= 0 && "eE".indexOf(charAt(end - 1)) >= 0)) {
      end++;
    }
    return end;
  }

  private int afterWord(int from, boolean withDollars) {
    while (Character.isLetterOrDigit(charAt(from))
        || charAt(from) == '_'
        || (withDollars && charAt(from) == '$')) {
      from++;
    }
    return from;
  }

  private int after(String closing, int from) {
    int found = sql.indexOf(closing, from);
    return found < 0 ? sql.length() : found + closing.length();
  }

  private boolean endsWith(String text) {
    int from = out.length() - text.length();
    for (int i = 0; from >= 0 && i < text.length(); i++) {
      if (Character.toLowerCase(out.charAt(from + i)) != Character.toLowerCase(text.charAt(i))) {
        return false;
      }
    }
    return from >= 0;
  }

  private char charAt(int index) {
    return index < sql.length() ? sql.charAt(index) : '\n';
  }

  private static boolean isDigit(char letter) {
    return letter >= '0' && letter <= '9';
  }

  private static boolean isAny(String word, String... choices) {
    for (String choice : choices) {
      if (choice.equalsIgnoreCase(word)) {
        return true;
      }
    }
    return false;
  }
}
