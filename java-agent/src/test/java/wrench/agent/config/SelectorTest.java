package wrench.agent.config;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
  private static Selector classes(String... include) {
    return new Selector(false, List.of(include), List.of());
  }

  @ParameterizedTest
  @CsvSource({
    "shop\\..*,                   shop.Cart,               false, true",
    "shop,                        shop.Cart,               false, false",
    "Cart,                        shop.Cart,               false, false",
    ".*,                          java.util.HashMap,       true,  false",
    ".*HashMap,                   java.util.HashMap,       true,  false",
    "java\\..*,                   java.util.HashMap,       true,  false",
    "java\\.util\\..*,            java.util.HashMap,       true,  true",
    "\\Qjava.util.HashMap\\E,     java.util.HashMap,       true,  true",
    "java\\.lang\\.(Long|Integer), java.lang.Long,         true,  true",
    "java\\.(io|util)\\..*,       java.io.File,            true,  true",
    "javax\\.servlet\\..*,        javax.servlet.Filter,    false, true",
    ".*,                          wrench.agent.Agent,      false, false",
    "java\\.lang\\..*,            java.lang.WrenchProbe1,  true,  false"
  })
  void matchesWholeNamesAndTheJdkOnlyByItsPackage(
      String pattern, String name, boolean jdk, boolean selected) {
    assertEquals(selected, classes(pattern).considers(name, jdk));
  }

  @Test
  void excludeWinsButTheIncludeHasStillMatched() {
    Selector selector = new Selector(false, List.of("shop\\..*"), List.of(".*Test"));
    assertFalse(selector.considers("shop.CartTest", false));
    assertFalse(selector.hasUnmatchedPattern());
  }

  @Test
  void methodPatternsPassOverClassesThatCannotMatch() {
    Selector selector = new Selector(true, List.of("shop\\.Cart\\.(add|<init>)"), List.of());
    assertFalse(selector.considers("shop.Till", false));
    assertTrue(selector.considers("shop.Cart", false));
    assertTrue(selector.selectsMethod("shop.Cart", "add", false));
    assertFalse(selector.selectsMethod("shop.Cart", "addAll", false));
    assertTrue(selector.maySelectConstructorsOf("shop.Cart"));
    assertEquals(1, selector.include.get(0).matchCount());
  }

  @Test
  void aClassPatternThatNamesAMethodGetsAHint() {
    Selector selector = classes("shop\\.Cart\\.add");
    assertFalse(selector.considers("shop.Cart", false));
    assertTrue(selector.wantsMethodNames("shop.Cart"));
    selector.offerMethodName("shop.Cart", "add");
    assertEquals("shop.Cart.add", selector.include.get(0).methodMatch());
  }

  @Test
  void backtrackingIsBoundedOverAllNamesTogether() {
    Selector selector = classes(".*.*.*.*!", "shop\\..*");
    String name = "shop." + "x".repeat(40);
    selector.considers(name, false);
    assertNull(selector.include.get(0).abandonedAt());
    for (int i = 0; i < 1000; i++) {
      assertTrue(selector.considers(name, false));
    }
    assertNotNull(selector.include.get(0).abandonedAt());
    assertNull(selector.include.get(1).abandonedAt());
  }

  @Test
  void tellsTheJdksClassesFromTheApplications() {
    for (Class<?> type : List.of(String.class, java.sql.Date.class)) {
      assertTrue(Selector.isJdk(type.getClassLoader(), type.getModule()));
    }
    assertFalse(Selector.isJdk(getClass().getClassLoader(), getClass().getModule()));
  }
}
