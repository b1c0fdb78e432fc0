package wrench.agent.features.requests;

import wrench.agent.routes.Request;
import wrench.agent.routes.Scope;
import wrench.agent.routes.Worker;

/** The token of a hooked call that has changed whom its thread serves. */
final class Visit {
  final Request request;

  /** What the exit needs of the call's arguments. */
  final Object subject;

  private final Worker worker;
  private final Scope outer;

  Visit(Worker worker, Request request, Object subject) {
    this.worker = worker;
    this.request = request;
    this.subject = subject;
    outer = worker.scope();
  }

  /** The thread serves the request until {@link #leave}. */
  static Visit begin(Worker worker, Request request, Object subject) {
    Visit visit = new Visit(worker, request, subject);
    try {
      worker.enter(request);
    } catch (VirtualMachineError noRoom) {
      // The scope has changed all the same, so the exit must get its token.
    }
    return visit;
  }

  /** Whether a server's hook is a later step of the current request, and no new one. */
  static boolean isWithinRequest(Worker worker) {
    Request request = worker.request();
    return request != null
        && (worker.scope().task == null || (request.httpMethod != null && !request.hasEnded()));
  }

  /** The current request, if it came by HTTP. */
  static Request httpRequest(Worker worker) {
    Request request = worker.request();
    return request != null && request.httpMethod != null ? request : null;
  }

  void leave() {
    worker.switchTo(outer, 0);
  }
}
