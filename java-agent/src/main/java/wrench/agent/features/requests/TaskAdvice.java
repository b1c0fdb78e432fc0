package wrench.agent.features.requests;

import wrench.agent.features.Advice;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Handoff;
import wrench.agent.routes.Scope;
import wrench.agent.routes.WeakTable;
import wrench.agent.routes.Worker;

/**
 * Follows a request to other threads. A note is kept beside each object that is handed over, so the
 * object itself is neither wrapped nor changed.
 */
abstract class TaskAdvice extends Advice {
  /** The token of a call in which a pool works for its own sake. */
  private static final Object IN_POOL = new Object();

  final WeakTable<Handoff> notes = new WeakTable<>(RequestsFeature.MOST_PENDING);

  TaskAdvice(String library) {
    super(library);
  }

  final Hook later(Enum<?> action) {
    return hook(action).from(Hook.Stage.REQUESTS);
  }

  /** {@code dueAt} is 0 for work that waits for an event, and not in a queue. */
  final Object note(Worker worker, Object task, long dueAt) {
    return note(notes, worker, task, dueAt);
  }

  static Object note(WeakTable<Handoff> table, Worker worker, Object task, long dueAt) {
    Handoff handoff = task == null || worker.inPool > 0 ? null : worker.handOff(dueAt);
    if (handoff != null && !table.add(task, handoff)) {
      worker.routes.hadTooManyPending();
    }
    return null;
  }

  Handoff take(Object task) {
    return notes.take(task);
  }

  /** Serves the note's request until the hooked call ends. */
  static Object resume(Worker worker, Handoff handoff, Object task) {
    if (!isOf(worker, handoff) || handoff.request == worker.request()) {
      return null;
    }
    Visit visit = new Visit(worker, handoff.request, null);
    try {
      worker.enter(handoff, task, worker.scope());
    } catch (VirtualMachineError noRoom) {
      // The scope has changed all the same, so the exit must get its token.
    }
    return visit;
  }

  /** For a loop that runs one task after another: each takes the place of the last. */
  final Object runNext(Worker worker, Object task, Scope outer) {
    Handoff handoff = take(task);
    if (isOf(worker, handoff)) {
      worker.enter(handoff, task, outer);
    } else {
      worker.switchTo(new Scope(null, null, task, outer), 0);
    }
    return null;
  }

  static boolean isRunning(Worker worker, Object task) {
    return worker.scope() != null && worker.scope().task == task;
  }

  static Object inPool(Worker worker) {
    worker.inPool++;
    return IN_POOL;
  }

  /** A note may be left from an earlier recording. */
  static boolean isOf(Worker worker, Handoff handoff) {
    return handoff != null && handoff.request.isOf(worker.routes);
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown) {
    if (token == IN_POOL) {
      worker.inPool = Math.max(worker.inPool - 1, 0);
    } else {
      ((Visit) token).leave();
    }
  }

  @Override
  protected void forget(boolean all) {
    notes.forget(all);
  }
}
