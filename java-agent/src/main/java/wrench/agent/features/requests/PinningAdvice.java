package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;

import wrench.agent.features.Advice;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Worker;

/** Times each wait of a virtual thread that could not give up its carrier. */
final class PinningAdvice extends Advice {
  private enum Action {
    FIRST_THREAD,
    PARK
  }

  private volatile boolean anyThread;

  PinningAdvice() {
    super("pinned virtual threads");
    hook(Action.FIRST_THREAD)
        .in("java/lang/ThreadBuilders")
        .on("newVirtualThread(")
        .passing(NOTHING, NOTHING);
    hook(Action.PARK)
        .in("java/lang/VirtualThread")
        .on("parkOnCarrierThread(")
        .around()
        .from(Hook.Stage.VIRTUAL_THREADS);
  }

  @Override
  protected boolean concerns(Enum<?> action, Object first, Object second) {
    return action == Action.PARK || !anyThread;
  }

  @Override
  protected Hook.Stage stageAt(Enum<?> action) {
    return action == Action.FIRST_THREAD ? Hook.Stage.VIRTUAL_THREADS : Hook.Stage.START;
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second) {
    anyThread = true;
    return action == Action.PARK ? System.nanoTime() : null;
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown) {
    worker.addWait("pinned", System.nanoTime() - (Long) token);
  }

  @Override
  protected void forget(boolean all) {
    anyThread &= !all;
  }
}
