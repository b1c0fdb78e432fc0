package wrench.agent.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OptionsTest {
  @Test
  void monitorsFollowTheIntervalUnlessTheyHaveTheirOwn() {
    Options options = new Options("include=a,interval=200,gc=50,threads=0");
    assertEquals(200, options.locksMillis);
    assertEquals("50ms", options.asConfig().get("gc"));
    assertEquals(false, options.asConfig().get("threads"));
    assertEquals(Mode.ADAPTIVE, options.mode);
  }

  @Test
  void patternsAddUpAndKeepTheirPlusSigns() {
    Options options = new Options("include=a.+,include=b{1%2C2}=%C3%A9,mode=count,mode=EXACT");
    assertEquals(List.of("a.+", "b{1,2}=é"), options.include);
    assertFalse(options.includeChosen);
    assertEquals(Mode.EXACT, options.mode);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "colour=red | unknown option colour",
        "locks=all | locks must be one of contention, trace, off",
        "interval=0 | interval must be a whole number, at least 1",
        "delay=1s | delay must be a whole number, at least 0",
        "exclude=a{1,2} | '2}' is not key=value; write a comma as %2C"
      })
  void aMistakeIsNamed(String option, String message) {
    assertEquals(
        message,
        assertThrows(IllegalArgumentException.class, () -> new Options("include=a," + option))
            .getMessage());
  }

  @ParameterizedTest
  @CsvSource({
    "interval=5, true",
    "locks=off, true",
    "locks=trace, false",
    "mode=count, false",
    "exclude=b, false",
    "match=method, false"
  })
  void onlySomeChangesNeedTheClassesRewritten(String change, boolean alike) {
    assertEquals(alike, new Options("include=a").rewritesLike(new Options("include=a," + change)));
  }
}
