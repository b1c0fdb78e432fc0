package wrench.agent.hotspot;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.TimeZone;
import org.junit.jupiter.api.Test;

class DefaultZoneTest {
  @Test
  void theApplicationStillChoosesTheZone() {
    TimeZone usual = TimeZone.getDefault();
    try {
      TimeZone.setDefault(null);
      System.clearProperty("user.timezone");
      new DefaultZone().restore();
      System.setProperty("user.timezone", "Pacific/Chatham");
      assertEquals("Pacific/Chatham", TimeZone.getDefault().getID());
    } finally {
      System.setProperty("user.timezone", usual.getID());
      TimeZone.setDefault(usual);
    }
  }
}
