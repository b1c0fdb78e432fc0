package wrench.agent.routes;

import wrench.agent.core.Stack;

/** Work that a request has left for another thread. */
public final class Handoff {
  public final Request request;
  public final Stack origin;

  /** When it could have started, or 0 if it waits in no queue. */
  public final long dueAt;

  Handoff(Request request, Stack origin, long dueAt) {
    this.request = request;
    this.origin = origin;
    this.dueAt = dueAt;
  }
}
