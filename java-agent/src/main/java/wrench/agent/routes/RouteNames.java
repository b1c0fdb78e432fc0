package wrench.agent.routes;

/** Names the routes of HTTP requests. Nothing after a path, and no id within it, is kept. */
final class RouteNames {
  private static final int LONGEST = 200;

  /** No word is so long and has digits: it is a UUID, a hash or a token. */
  private static final int SHORTEST_TOKEN = 20;

  private RouteNames() {}

  /**
   * {@code template} is null where no framework gave one; otherwise it fits the end of the path.
   * {@code mount} is null, or the template of the router or locator that led to it.
   */
  static String of(String method, String target, String mount, String template) {
    StringBuilder name = new StringBuilder(64).append(method).append(' ');
    int start = name.length();
    int end = endOfPath(target);
    int from = startOfPath(target, end);
    if (template == null) {
      append(name, target, from, end, Integer.MAX_VALUE);
    } else {
      if (template.indexOf('*') < 0 && template.indexOf(".+") < 0) {
        int mounted = segments(target, from, end) - segments(template, 0, template.length());
        int ofMount = mount == null ? 0 : segments(mount, 0, mount.length());
        boolean fits = ofMount > 0 && ofMount <= mounted;
        append(name, target, from, end, fits ? mounted - ofMount : mounted);
        name.append(fits ? mount : "");
      }
      boolean isRoot = template.isEmpty() || template.equals("/");
      name.append(isRoot || template.startsWith("/") ? "" : "/").append(isRoot ? "" : template);
    }
    name.append(name.length() == start ? "/" : "");
    return name.length() <= LONGEST ? name.toString() : name.substring(0, LONGEST) + "…";
  }

  private static void append(StringBuilder name, String path, int from, int end, int segments) {
    while (from < end && segments > 0 && name.length() <= LONGEST) {
      int next = next(path, '/', from, end);
      if (next > from) {
        int last = next(path, ';', from, next);
        name.append('/');
        if (isId(path, from, last)) {
          name.append("{id}");
        } else {
          name.append(path, from, last);
        }
        segments--;
      }
      from = next + 1;
    }
  }

  private static boolean isId(String path, int from, int end) {
    int digits = 0;
    for (int i = from; i < end; i++) {
      char letter = path.charAt(i);
      if (letter == '@' || path.startsWith("%40", i)) {
        return true;
      }
      digits += letter >= '0' && letter <= '9' ? 1 : 0;
    }
    int sign = from < end && path.charAt(from) == '-' ? 1 : 0;
    return digits > 0 && (digits + sign == end - from || end - from >= SHORTEST_TOKEN);
  }

  private static int segments(String path, int from, int end) {
    int count = 0;
    for (int i = from; i < end; i++) {
      count += path.charAt(i) != '/' && (i == from || path.charAt(i - 1) == '/') ? 1 : 0;
    }
    return count;
  }

  /** A proxy is sent whole URLs, which may hold a password. */
  private static int startOfPath(String target, int end) {
    if (target.startsWith("/")) {
      return 0;
    }
    int scheme = target.indexOf("://");
    return scheme < 0 || scheme >= end ? end : next(target, '/', scheme + 3, end);
  }

  private static int endOfPath(String target) {
    return next(target, '#', 0, next(target, '?', 0, target.length()));
  }

  private static int next(String text, char wanted, int from, int end) {
    while (from < end && text.charAt(from) != wanted) {
      from++;
    }
    return from;
  }
}
