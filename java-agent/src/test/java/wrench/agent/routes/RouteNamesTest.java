package wrench.agent.routes;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class RouteNamesTest {
  @Test
  void aPathLosesItsIdsAndAllThatFollowsIt() {
    assertEquals("GET /", name("?a=1", null));
    assertEquals("GET /v2/orders/{id}", name("/v2//orders/-17;s=1/?a=/b#c", null));
    assertEquals("GET /{id}/{id}", name("/ann%40example.com/9f86d081884c7d659a2f", null));
    assertEquals("GET /a", name("http://ann:secret@example.com/a?next=http://b/c", null));
    assertEquals(201, name("/a".repeat(9999), null).length());
  }

  @Test
  void aTemplateKeepsThePathAtWhichItIsMounted() {
    assertEquals("GET /shop/{id}/users/{name}", name("/shop/7/users/ann", "/users/{name}"));
    assertEquals("GET /shop", name("/shop/", "/"));
    assertEquals("GET /files/**", name("/files/ann/tax/return", "/files/**"));
  }

  private static String name(String target, String template) {
    return RouteNames.of("GET", target, null, template);
  }
}
