package wrench.agent.jfr;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.Map;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import wrench.agent.core.Notes;
import wrench.agent.hotspot.JdkInternals;

/**
 * Keeps the application's own events off while only wrench records. Any recording turns on every
 * event that it does not name, and naming one as off also overrules that default for the other
 * recordings.
 */
final class DormantEvents {
  /** No event has this name. It marks the recorder's settings as wrench's alone. */
  private static final String MARK = "wrench.Dormant";

  private static final String ENABLED = "#enabled";

  private DormantEvents() {}

  /** Returns the settings, with the application's events named as off if {@code alone}. */
  static Map<String, String> added(Map<String, String> settings, boolean alone) {
    Map<String, String> all = new HashMap<>(settings);
    if (alone) {
      all.put(MARK + ENABLED, "false");
      for (EventType type : FlightRecorder.getFlightRecorder().getEventTypes()) {
        if (!type.getName().startsWith("jdk.")) {
          all.putIfAbsent(type.getName() + ENABLED, "false");
        }
      }
    }
    return all;
  }

  /**
   * Covers the events that are not loaded yet. The recorder replaces this table whenever a
   * recording starts, stops or changes, so it never outlives wrench's being alone.
   */
  static void coverLaterOnes(Instrumentation instrumentation, Notes notes) {
    try {
      Class<?> type =
          JdkInternals.open(instrumentation, "jdk.jfr", "jdk.jfr.internal.MetadataRepository");
      Object metadata = type.getMethod("getInstance").invoke(null);
      Object manager = JdkInternals.field(type, "settingsManager").get(metadata);
      Field table = JdkInternals.field(manager.getClass(), "availableSettings");
      synchronized (metadata) {
        Map<?, ?> byName = (Map<?, ?>) table.get(manager);
        if (!(byName instanceof OffUnlessNamed) && byName.containsKey(MARK)) {
          table.set(manager, new OffUnlessNamed(byName));
        }
      }
    } catch (ReflectiveOperationException | RuntimeException otherJdk) {
      notes.warn(
          "jfr-events",
          "On this JDK, wrench's flight recording turns on the application's own events for some"
              + " seconds after their classes load.");
    }
  }

  private static final class OffUnlessNamed extends HashMap<Object, Object> {
    private static final long serialVersionUID = 1;

    OffUnlessNamed(Map<?, ?> named) {
      super(named);
    }

    @Override
    public Object get(Object name) {
      return getOrDefault(name, super.get(MARK));
    }
  }
}
