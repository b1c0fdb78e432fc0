package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;

import wrench.agent.features.Advice;
import wrench.agent.routes.Request;
import wrench.agent.routes.Worker;

/** Reads the route's template from the attribute in which Spring MVC and WebFlux publish it. */
final class SpringAdvice extends Advice {
  private enum Action {
    MVC,
    WEBFLUX
  }

  private final Members.Call attribute = new Members.Call("getAttribute", 1);

  SpringAdvice() {
    super("Spring's routes");
    hook(Action.MVC)
        .in("org/springframework/web/servlet/DispatcherServlet")
        .on("getHandler(")
        .passing(0, NOTHING)
        .around();
    String handle =
        "(Lorg/springframework/web/server/ServerWebExchange;Ljava/lang/Object;)"
            + "Lreactor/core/publisher/Mono;";
    hook(Action.WEBFLUX)
        .inSubtypes(handle, "org.springframework.web.reactive.HandlerAdapter")
        .on("handle" + handle)
        .passing(0, NOTHING);
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second)
      throws ReflectiveOperationException {
    if (action == Action.WEBFLUX) {
      name(worker, first, "org.springframework.web.reactive.HandlerMapping.bestMatchingPattern");
    }
    return first;
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown)
      throws ReflectiveOperationException {
    name(worker, token, "org.springframework.web.servlet.HandlerMapping.bestMatchingPattern");
  }

  private void name(Worker worker, Object holder, String key) throws ReflectiveOperationException {
    Request request = Visit.httpRequest(worker);
    Object pattern =
        request == null || request.isNamed() ? null : attribute.on(worker, holder, key);
    if (pattern != null) {
      request.name(pattern.toString(), true);
    }
  }
}
