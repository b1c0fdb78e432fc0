package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;

import java.util.List;
import wrench.agent.routes.Worker;

/**
 * Follows {@code AsyncContext.start}. A container's pool as a whole is not followed: it also runs
 * the selectors, and the connections' next requests.
 */
final class ContainerTaskAdvice extends TaskAdvice {
  private static final String JETTY = "org/eclipse/jetty/server/handler/ContextHandler";

  private enum Action {
    START,
    RUN,
    RUN_WRAPPED,
    GROW
  }

  private final Members.Slot wrapped = new Members.Slot("wrapped");

  ContainerTaskAdvice() {
    super("AsyncContext.start");
    for (String api : List.of("jakarta", "javax")) {
      later(Action.START)
          .inSubtypes(api + "/servlet/AsyncContext", api + ".servlet.AsyncContext")
          .on("start(Ljava/lang/Runnable;)V")
          .passing(0, NOTHING)
          .around();
    }
    later(Action.RUN_WRAPPED)
        .in("org/apache/catalina/core/AsyncContextImpl$RunnableWrapper")
        .on("run()")
        .around();
    later(Action.RUN)
        .in(JETTY, JETTY + "$ScopedContext")
        .on(
            "handle(Lorg/eclipse/jetty/server/Request;Ljava/lang/Runnable;",
            "run(Ljava/lang/Runnable;")
        .passing(0, 1)
        .around()
        .optional();
    later(Action.GROW)
        .in("org/eclipse/jetty/util/thread/QueuedThreadPool")
        .on("startThread(")
        .around()
        .optional();
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second)
      throws ReflectiveOperationException {
    if (action == Action.START || action == Action.GROW) {
      note(worker, action == Action.START ? first : null, System.nanoTime());
      return inPool(worker);
    }
    Object task = second instanceof Runnable ? second : first;
    task = action == Action.RUN_WRAPPED ? wrapped.of(first) : task;
    return resume(worker, notes.take(task), task);
  }
}
