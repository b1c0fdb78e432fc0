package wrench.agent.tools.flight;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What wrench's own recorder for Java 8 wrote into the recording's name. */
final class Java8Label {
  private static final Pattern FORM =
      Pattern.compile("wrench (\\S*) (\\d{1,18}) (\\S*) (\\S*) (\\S*) (\\S*) (.*)");

  final String host;
  final long pid;
  final String workingFolder;
  final String main;
  final String jvmName;
  final String version;
  final String options;

  private Java8Label(Matcher name) {
    host = URLDecoder.decode(name.group(1), StandardCharsets.UTF_8);
    pid = Long.parseLong(name.group(2));
    workingFolder = URLDecoder.decode(name.group(3), StandardCharsets.UTF_8);
    main = URLDecoder.decode(name.group(4), StandardCharsets.UTF_8);
    jvmName = URLDecoder.decode(name.group(5), StandardCharsets.UTF_8);
    version = URLDecoder.decode(name.group(6), StandardCharsets.UTF_8);
    options = name.group(7);
  }

  /** Null for the name of anyone else's recording. */
  static Java8Label in(String name) {
    Matcher matcher = FORM.matcher(String.valueOf(name));
    return matcher.matches() ? new Java8Label(matcher) : null;
  }
}
