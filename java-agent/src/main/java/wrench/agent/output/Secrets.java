package wrench.agent.output;

import java.util.regex.Pattern;

/**
 * Masks what looks like a password before it is written. {@code storage/secrets.py} does the same
 * to older profiles, and one list of cases tests both.
 */
public final class Secrets {
  private static final String KEY =
      "(?:(?:password|passwd|passphrase|secret|credential|token[-_.]"
          + "|(?:api|access|private|account|license|encryption|signing|master|auth|app)[-_.]?key)"
          + "[\\w.-]{0,80}"
          + "|(?:token|pwd|(?<!by)(?<!com)pass|auth|authorization|\\bsig|signature)"
          + "(?:[-_.]?(?:id|\\d{1,4}))?)";

  /** The value of an option may hold anything, so it runs up to the next option. */
  private static final Pattern OPTION =
      compile(
          "((?<!\\S)(?:[\\w.-]{0,200}?"
              + KEY
              + "[=:]|-[\\w.-]{0,200}?"
              + KEY
              + " (?!-))).+?(?= -|\\z)");

  /** A setting inside a URL, a list or JSON. */
  private static final Pattern INNER =
      compile(
          "("
              + KEY
              + "(?:=|[\"']?: ?))"
              + "(?:\\*{3}(?=[,}])|\"[^\"]*\"|'[^']*'|(?:Bearer |Basic )?[^\\s&;]+)");

  private static final Pattern USER =
      compile("(://(?=[^\\s/]{0,200}[:@])|jdbc:oracle:\\w{1,9}:)\\S{1,2000}(?=@)");

  private Secrets() {}

  /** For one of the JVM's options, or a command line. */
  public static String maskedInCommand(String text) {
    return text == null ? null : mask(OPTION, mask(INNER, mask(USER, text)));
  }

  /** For any other text, such as the name of a thread. */
  static String maskedInUrls(String text) {
    return text.contains("://") || text.contains("jdbc:") ? mask(INNER, mask(USER, text)) : text;
  }

  private static String mask(Pattern secret, String text) {
    return secret.matcher(text).replaceAll("$1***");
  }

  private static Pattern compile(String regex) {
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
  }
}
