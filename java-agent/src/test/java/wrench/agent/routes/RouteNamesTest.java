package wrench.agent.routes;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class RouteNamesTest {
  @Test
  void aPathLosesItsIdsAndAllThatFollowsIt() {
    assertEquals("GET /", RouteNames.of("GET", "?a=1", null));
    assertEquals("GET /v2/orders/{id}", RouteNames.of("GET", "/v2//orders/-17;s=1/?a=/b#c", null));
    assertEquals(
        "GET /{id}/{id}", RouteNames.of("GET", "/ann%40example.com/9f86d081884c7d659a2f", null));
    assertEquals(
        "GET /a", RouteNames.of("GET", "http://ann:secret@example.com/a?next=http://b/c", null));
    assertEquals(201, RouteNames.of("GET", "/a".repeat(9999), null).length());
  }

  @Test
  void aTemplateKeepsThePathAtWhichItIsMounted() {
    assertEquals(
        "GET /shop/{id}/users/{name}", RouteNames.of("GET", "/shop/7/users/ann", "/users/{name}"));
    assertEquals("GET /shop", RouteNames.of("GET", "/shop/", "/"));
    assertEquals("GET /files/**", RouteNames.of("GET", "/files/ann/tax/return", "/files/**"));
  }
}
