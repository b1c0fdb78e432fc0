package wrench.agent.hotspot;

import java.util.Objects;
import java.util.Properties;
import java.util.TimeZone;

/**
 * Undoes a side effect of the flight recorder. It names its files by the local time, and the first
 * use of the default time zone fixes it, so the application could no longer choose one by setting
 * {@code user.timezone}.
 */
public final class DefaultZone {
  private static final String PROPERTY = "user.timezone";
  private static final long CACHED = offset();

  private final String propertyBefore = System.getProperty(PROPERTY);
  private final TimeZone lent;

  /** Before a call into the recorder. */
  public DefaultZone() {
    boolean unset = CACHED >= 0 && cached() == null;
    TimeZone.getDefault();
    lent = unset ? cached() : null;
  }

  /** After the call. A zone that the application has set meanwhile stays. */
  public void restore() {
    if (lent == null) {
      return;
    }
    Properties properties = System.getProperties();
    String resolved = lent.getID();
    // Only the lazy choice of a zone, unlike setDefault, writes the property.
    boolean lazy = !Objects.equals(propertyBefore, System.getProperty(PROPERTY));
    if (lazy && Fields.swap(TimeZone.class, CACHED, lent, null)) {
      if (propertyBefore == null) {
        properties.remove(PROPERTY, resolved);
      } else {
        properties.replace(PROPERTY, resolved, propertyBefore);
      }
    }
  }

  private static TimeZone cached() {
    return (TimeZone) Fields.get(TimeZone.class, CACHED);
  }

  private static long offset() {
    try {
      return Fields.staticOffset(TimeZone.class, "defaultTimeZone");
    } catch (InternalError | SecurityException otherJdk) {
      return -1;
    }
  }
}
