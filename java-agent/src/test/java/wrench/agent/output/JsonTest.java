package wrench.agent.output;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest {
  private static String json(Object value) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Json json = new Json(out);
    json.value(value);
    json.flush();
    return out.toString(StandardCharsets.ISO_8859_1);
  }

  @ParameterizedTest
  @ValueSource(
      longs = {
        0,
        9,
        10,
        -1,
        999_999_999_999_999_999L,
        1_000_000_000_000_000_000L,
        Long.MAX_VALUE,
        Long.MIN_VALUE
      })
  void wholeNumbersKeepEveryDigit(long number) {
    assertEquals(Long.toString(number), json(number));
  }

  @ParameterizedTest
  @CsvSource({"0.05, 0.050", "-1.5, -1.500", "0.9996, 1.000"})
  void fractionsHaveThreeDecimals(double number, String text) {
    assertEquals(text, json(number));
  }

  @Test
  void anyNameBecomesAscii() {
    assertEquals("\"a\\u0022\\u005c\\u000a\\u00e9\\ud800\"", json("a\"\\\né" + (char) 0xd800));
  }

  @Test
  void containersNest() {
    Object[] row = {null, true, List.of(), Map.of(), Map.of("k", List.of(1, 2))};
    assertEquals("[null,true,[],{},{\"k\":[1,2]}]", json(row));
  }

  @Test
  void nothingIsLostWhereTheBufferEnds() {
    List<Long> numbers = Collections.nCopies(5000, 1_234_567_890_123L);
    assertEquals(numbers.toString().replace(" ", ""), json(numbers));
  }

  @Test
  void anUnknownTypeIsRefused() {
    assertThrows(IllegalArgumentException.class, () -> json(new Object()));
  }
}
