package wrench.agent.tools.flight;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the reader of the profile should know about the recording. */
final class Notes {
  final List<Map<String, Object>> all = new ArrayList<>();

  void note(String kind, String message) {
    all.add(Map.of("kind", kind, "message", message));
  }

  void warn(String kind, String message) {
    all.add(Map.of("kind", kind, "message", message, "warning", true));
  }
}
