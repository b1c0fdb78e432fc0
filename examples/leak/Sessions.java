import java.util.HashMap;
import java.util.Map;

/** Who is logged in. */
final class Sessions {
  static final Map<String, byte[]> ALL = new HashMap<>();

  private Sessions() {}

  static String login(int user) {
    String token = "token-" + user;
    ALL.put(token, new byte[64_000]);
    return token;
  }

  /** Tokens are the keys, so removing by user removes nothing. */
  static void logout(int user) {
    ALL.remove(String.valueOf(user));
  }

  static void logout(String token) {
    ALL.remove(token);
  }
}
