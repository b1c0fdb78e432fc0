package wrench.agent.features.requests;

import wrench.agent.routes.Worker;

/** A Kotlin coroutine works for the request that made it, on whichever thread it is resumed. */
final class CoroutineAdvice extends TaskAdvice {
  private static final String FRAME = "kotlin.coroutines.jvm.internal.BaseContinuationImpl";

  private enum Action {
    CREATE,
    RESUME
  }

  private final Members.Kind frame = new Members.Kind(FRAME);
  private final Members.Kind coroutine = new Members.Kind("kotlinx.coroutines.AbstractCoroutine");
  private final Members.Slot caller = new Members.Slot("completion");

  CoroutineAdvice() {
    super("Kotlin coroutines");
    later(Action.CREATE).in("kotlinx/coroutines/JobSupport").on("initParentJob(");
    later(Action.RESUME).in(FRAME.replace('.', '/')).on("resumeWith(").around();
  }

  @Override
  protected boolean concerns(Enum<?> action, Object first, Object second) {
    return action == Action.CREATE ? coroutine.has(first) : !notes.isEmpty();
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second)
      throws ReflectiveOperationException {
    if (action == Action.CREATE) {
      return note(worker, first, 0);
    }
    Object outermost = first;
    while (frame.has(outermost)) {
      outermost = caller.of(outermost);
    }
    return resume(worker, notes.get(outermost), first);
  }
}
