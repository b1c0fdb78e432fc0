package wrench.agent.routes;

import wrench.agent.core.Stack;

/** Whom a thread works for during one call, and whom it worked for before. */
public final class Scope {
  /** Null if the call serves nobody. */
  public final Request request;

  /** The task that was handed over, or null if the request began or came back in this call. */
  public final Object task;

  public final Scope outer;
  final Stack origin;

  public Scope(Request request, Stack origin, Object task, Scope outer) {
    this.request = request;
    this.origin = origin;
    this.task = task;
    this.outer = outer;
  }
}
