package wrench.agent.features;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
  @ParameterizedTest
  @CsvSource({
    "1000, 100, 10",
    "1000, 50, 20",
    "1, 100, 10",
    "2500, 100, 20",
    "9223372036854775807, 100, 100"
  })
  void thePeriodIsAMultipleOfTenMillisecondsUpToAHundred(long interval, int looks, long millis) {
    assertEquals(millis * Pace.MILLI, new Pace(interval, looks).period);
  }

  @ParameterizedTest
  @CsvSource({"100, 1, 7", "50, 1, 17", "100, 60, 47", "50, 60, 97"})
  void anOldRecordingLooksOnACoarserGrid(int looks, long ageSeconds, long millis) {
    long pause = new Pace(1000, looks).pause(1003 * Pace.MILLI, ageSeconds * 1000 * Pace.MILLI);
    assertEquals(millis * Pace.MILLI, pause);
  }

  private static long pauseAfterLookOf(Pace pace, long nanos) {
    pace.begin();
    long until = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + nanos;
    while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < until) {
      Thread.onSpinWait();
    }
    return pace.end();
  }

  @Test
  void oneDearLookLeavesNoHoleButManySlowThePace() {
    Pace pace = new Pace(1000, 100);
    assertTrue(pauseAfterLookOf(pace, 20 * Pace.MILLI) <= pace.period);
    long pause = 0;
    for (int look = 0; look < 100; look++) {
      pause = pauseAfterLookOf(pace, Pace.MILLI / 2);
    }
    // A look of half a millisecond may take a hundredth of the time.
    assertTrue(pause >= 40 * Pace.MILLI, "paused for " + pause);
  }
}
