package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;
import static wrench.agent.rewrite.Hook.SELF;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import wrench.agent.boot.WrenchProbe0Hooks;
import wrench.agent.features.Advice;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Request;
import wrench.agent.routes.WeakTable;
import wrench.agent.routes.Worker;

/** A request begins at the outermost filter or servlet, and ends with it or its async context. */
final class ServletAdvice extends Advice {
  private enum Action {
    SERVE,
    START_ASYNC,
    ASYNC_EVENT
  }

  private final Members.Kind http =
      new Members.Kind(
          "jakarta.servlet.http.HttpServletRequest", "javax.servlet.http.HttpServletRequest");
  private final Members.Kind wrapper =
      new Members.Kind(
          "jakarta.servlet.ServletRequestWrapper", "javax.servlet.ServletRequestWrapper");
  private final Members.Call method = new Members.Call("getMethod", 0);
  private final Members.Call path = new Members.Call("getRequestURI", 0);
  private final Members.Call dispatcher = new Members.Call("getDispatcherType", 0);
  private final Members.Call status = new Members.Call("getStatus", 0);
  private final Members.Call wrapped = new Members.Call("getRequest", 0);
  private final Members.Call response = new Members.Call("getResponse", 0);
  private final Members.Call addListener = new Members.Call("addListener", 1);
  private final Members.Call contextOfEvent = new Members.Call("getAsyncContext", 0);

  /** By the container's own request object, which comes back with each dispatch. */
  private final WeakTable<Request> suspended = new WeakTable<>(RequestsFeature.MOST_PENDING);

  private final int asyncEvent = hook(Action.ASYNC_EVENT).id;

  ServletAdvice() {
    super("servlets");
    for (String api : List.of("jakarta", "javax")) {
      String types = "L" + api + "/servlet/";
      String both = "(" + types + "ServletRequest;" + types + "ServletResponse;";
      String chained = both + types + "FilterChain;)V";
      String context = ")" + types + "AsyncContext;";
      hook(Action.SERVE)
          .inSubtypes(both + ")V", api + ".servlet.Servlet")
          .on("service" + both + ")V")
          .passing(0, 1)
          .around();
      hook(Action.SERVE)
          .inSubtypes(chained, api + ".servlet.Filter")
          .on("doFilter" + chained)
          .passing(0, 1)
          .around();
      hook(Action.START_ASYNC)
          .inSubtypes(both + context, api + ".servlet.ServletRequest")
          .on("startAsync(" + context, "startAsync" + both + context)
          .passing(SELF, NOTHING)
          .around();
    }
  }

  @Override
  protected Hook.Stage stageAt(Enum<?> action) {
    return Hook.Stage.REQUESTS;
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second)
      throws ReflectiveOperationException {
    if (action == Action.ASYNC_EVENT) {
      ((Listener) first).hear(worker, (Object[]) second);
      return null;
    }
    if (action == Action.START_ASYNC) {
      return worker.request() == null || Members.isMock(first) ? null : first;
    }
    if ((worker.request() != null && worker.scope().task == null) || !http.has(first)) {
      return null;
    }
    if (Members.isMock(first) || Members.isMock(second)) {
      return null;
    }
    Enum<?> dispatch = (Enum<?>) dispatcher.on(worker, first);
    if (dispatch != null && !dispatch.name().equals("REQUEST")) {
      Request resumed = suspended.get(unwrapped(worker, first));
      boolean other = resumed != null && resumed != worker.request();
      return other ? Visit.begin(worker, resumed, null) : null;
    }
    if (Visit.isWithinRequest(worker)) {
      return null;
    }
    String target = String.valueOf(path.on(worker, first));
    Request request = worker.routes.begin(String.valueOf(method.on(worker, first)), target);
    return Visit.begin(worker, request, second);
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown)
      throws ReflectiveOperationException {
    if (action == Action.START_ASYNC) {
      Request request = Visit.httpRequest(worker);
      if (result != null && request != null && !request.asynchronous) {
        Object own = unwrapped(worker, wrapped.on(worker, result));
        new Listener(request, own).addTo(worker, result);
        request.asynchronous = true;
        suspended.add(own, request);
      }
      return;
    }
    Visit visit = (Visit) token;
    try {
      visit.request.failed |= thrown;
      if (visit.subject != null && !visit.request.asynchronous) {
        visit.request.end(thrown ? null : (Integer) status.on(worker, visit.subject), thrown);
      }
    } finally {
      visit.leave();
    }
  }

  @Override
  protected void forget(boolean all) {
    suspended.forget(all);
  }

  private Object unwrapped(Worker worker, Object request) throws ReflectiveOperationException {
    while (wrapper.has(request)) {
      request = wrapped.on(worker, request);
    }
    return request;
  }

  /** An {@code AsyncListener}, the one way that the API offers to learn of the end. */
  private final class Listener implements InvocationHandler {
    private final Request request;
    private final Object containersRequest;
    private Object containersResponse;

    Listener(Request request, Object containersRequest) {
      this.request = request;
      this.containersRequest = containersRequest;
    }

    void addTo(Worker worker, Object context) throws ReflectiveOperationException {
      Class<?> type = addListener.of(context).getParameterTypes()[0];
      Object proxy = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, this);
      containersResponse = response.on(worker, context);
      addListener.on(worker, context, proxy);
    }

    @Override
    public Object invoke(Object proxy, Method called, Object[] arguments) {
      switch (called.getName()) {
        case "equals":
          return proxy == arguments[0];
        case "hashCode":
          return System.identityHashCode(proxy);
        case "toString":
          return "wrench's listener";
        default:
          Object[] event = {called.getName(), arguments[0]};
          return WrenchProbe0Hooks.enter(this, event, asyncEvent);
      }
    }

    void hear(Worker worker, Object[] event) throws ReflectiveOperationException {
      if (event[0].equals("onStartAsync")) {
        addTo(worker, contextOfEvent.on(worker, event[1]));
      } else if (event[0].equals("onComplete")) {
        suspended.take(containersRequest);
        request.end((Integer) status.on(worker, containersResponse), false);
      } else if (event[0].equals("onError")) {
        request.failed = true;
      }
    }
  }
}
