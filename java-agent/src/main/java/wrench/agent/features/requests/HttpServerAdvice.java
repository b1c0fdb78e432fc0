package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;

import com.sun.net.httpserver.HttpExchange;
import wrench.agent.features.Advice;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Request;
import wrench.agent.routes.WeakTable;
import wrench.agent.routes.Worker;

/** The JDK's server. A request ends with its handler or, if that is later, with its response. */
final class HttpServerAdvice extends Advice {
  private enum Action {
    HANDLE,
    RESPOND
  }

  private final WeakTable<Request> unanswered = new WeakTable<>(RequestsFeature.MOST_PENDING);

  HttpServerAdvice() {
    super("the JDK's HttpServer");
    hook(Action.HANDLE)
        .in("com/sun/net/httpserver/Filter$Chain")
        .on("doFilter(")
        .passing(0, NOTHING)
        .around();
    hook(Action.RESPOND)
        .in("sun/net/httpserver/HttpExchangeImpl", "sun/net/httpserver/HttpsExchangeImpl")
        .on("sendResponseHeaders(", "close(")
        .around();
  }

  @Override
  protected Hook.Stage stageAt(Enum<?> action) {
    return Hook.Stage.REQUESTS;
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second) {
    if (action == Action.RESPOND) {
      return first;
    }
    if (Visit.isWithinRequest(worker)) {
      return null;
    }
    HttpExchange exchange = (HttpExchange) first;
    String path = String.valueOf(exchange.getRequestURI().getRawPath());
    Request request = worker.routes.begin(exchange.getRequestMethod(), path);
    unanswered.add(exchange, request);
    return Visit.begin(worker, request, exchange);
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown) {
    if (action == Action.RESPOND) {
      Request answered = unanswered.take(token);
      if (answered != null && answered.asynchronous) {
        end(answered, (HttpExchange) token, thrown);
      }
      return;
    }
    Visit visit = (Visit) token;
    HttpExchange exchange = (HttpExchange) visit.subject;
    try {
      visit.request.asynchronous = true;
      if (thrown || exchange.getResponseCode() >= 0 || unanswered.get(exchange) == null) {
        unanswered.take(exchange);
        end(visit.request, exchange, thrown);
      }
    } finally {
      visit.leave();
    }
  }

  @Override
  protected void forget(boolean all) {
    unanswered.forget(all);
  }

  private static void end(Request request, HttpExchange exchange, boolean thrown) {
    int code = exchange.getResponseCode();
    request.end(code < 0 ? null : code, thrown);
  }
}
