package wrench.agent;

import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;

/** The agent's argument, as far as Java 8 acts on it. The recording's reader applies the rest. */
final class Java8Options {
  final String text;

  Java8Options(String text) {
    this.text = text == null ? "" : text;
  }

  List<String> all(String key) throws UnsupportedEncodingException {
    List<String> values = new ArrayList<>();
    for (String pair : text.split(",")) {
      if (pair.startsWith(key + "=")) {
        values.add(
            URLDecoder.decode(pair.substring(key.length() + 1).replace("+", "%2B"), "UTF-8"));
      }
    }
    return values;
  }

  String last(String key, String absent) throws UnsupportedEncodingException {
    List<String> values = all(key);
    return values.isEmpty() ? absent : values.get(values.size() - 1);
  }
}
