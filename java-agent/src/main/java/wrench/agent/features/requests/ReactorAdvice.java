package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;

import wrench.agent.routes.Worker;

/**
 * Reactor's schedulers are the JDK's pools. What is left are signals from outside: a callback's
 * result, and the body that a client reads. They go to the request that subscribed.
 */
final class ReactorAdvice extends TaskAdvice {
  private enum Action {
    SUBSCRIBE,
    RESULT,
    BODY
  }

  private final Members.Slot subscriber = new Members.Slot("actual");

  ReactorAdvice() {
    super("Reactor");
    String create = "reactor/core/publisher/MonoCreate";
    String body = "reactor/netty/channel/FluxReceive";
    String subscribe = "subscribe(Lreactor/core/CoreSubscriber;";
    later(Action.SUBSCRIBE).in(create).on(subscribe).passing(0, NOTHING);
    later(Action.RESULT)
        .in(create + "$DefaultSink", create + "$DefaultMonoSink")
        .on("success(", "error(")
        .around();
    later(Action.SUBSCRIBE).in(body).on(subscribe);
    later(Action.BODY)
        .in(body)
        .on("onInboundNext(", "onInboundComplete(", "onInboundError(")
        .around();
  }

  @Override
  protected boolean concerns(Enum<?> action, Object first, Object second) {
    return action == Action.SUBSCRIBE || !notes.isEmpty();
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second)
      throws ReflectiveOperationException {
    if (action == Action.SUBSCRIBE) {
      return note(worker, first, 0);
    }
    return resume(
        worker, action == Action.BODY ? notes.get(first) : notes.take(subscriber.of(first)), first);
  }
}
