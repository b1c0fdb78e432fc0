package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;
import static wrench.agent.rewrite.Hook.SELF;

import wrench.agent.features.Advice;
import wrench.agent.routes.Request;
import wrench.agent.routes.Worker;

/** Names a request after the last of Vert.x Web's routes with a path that handled it. */
final class VertxAdvice extends Advice {
  private enum Action {
    ROUTE
  }

  private final Members.Call path = new Members.Call("getPath", 0);
  private final Members.Call exact = new Members.Call("isExactPath", 0);

  VertxAdvice() {
    super("Vert.x Web");
    hook(Action.ROUTE)
        .in("io/vertx/ext/web/impl/RouteState")
        .on("handleContext(")
        .passing(SELF, NOTHING);
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object route, Object second)
      throws ReflectiveOperationException {
    Request request = Visit.httpRequest(worker);
    String template = request == null ? null : (String) path.on(worker, route);
    if (template != null) {
      boolean whole = Boolean.TRUE.equals(exact.on(worker, route));
      request.name(withBraces(template) + (whole ? "" : "*"), false);
    }
    return null;
  }

  /** {@code /orders/:id} becomes {@code /orders/{id}}, as every other framework writes it. */
  private static String withBraces(String template) {
    StringBuilder text = new StringBuilder();
    boolean open = false;
    for (int i = 0; i < template.length(); i++) {
      char letter = template.charAt(i);
      if (open && !Character.isJavaIdentifierPart(letter)) {
        text.append('}');
        open = false;
      }
      open |= letter == ':';
      text.append(letter == ':' ? '{' : letter);
    }
    return text.append(open ? "}" : "").toString();
  }
}
