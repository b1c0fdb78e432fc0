package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;
import static wrench.agent.rewrite.Hook.SELF;

import java.util.concurrent.ForkJoinWorkerThread;
import org.objectweb.asm.tree.ClassNode;
import wrench.agent.core.LiveThreads;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.Fields;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Handoff;
import wrench.agent.routes.WeakTable;
import wrench.agent.routes.Worker;

/**
 * A thread that a request starts works for it, unless it is a pool's or was declared a daemon:
 * libraries start such threads on first use, and they outlive the request.
 */
final class ThreadAdvice extends TaskAdvice {
  private static final String THREAD = "java/lang/Thread";
  private static final String VIRTUAL = "java/lang/VirtualThread";

  private enum Action {
    DECLARE,
    START,
    RUN,
    MOUNT,
    UNMOUNT,
    END
  }

  private final WeakTable<Boolean> declared = new WeakTable<>(RequestsFeature.MOST_PENDING);

  ThreadAdvice() {
    super("new threads");
    later(Action.DECLARE).in(THREAD).on("setDaemon(").passing(SELF, NOTHING).around();
    later(Action.START).in(THREAD).on("start(");
    later(Action.START).in(VIRTUAL).on("start(Ljdk/internal/vm/ThreadContainer;)");
    later(Action.RUN).in(THREAD).on("run()V").around();
    add(new Subclasses(this))
        .from(Hook.Stage.REQUESTS)
        .inSubtypes(THREAD, "java.lang.Thread")
        .on("run()V")
        .around();
    later(Action.MOUNT).in(VIRTUAL).on("runContinuation()");
    later(Action.UNMOUNT).in(VIRTUAL).on("afterYield()");
    later(Action.END).in(VIRTUAL).on("afterDone()", "afterTerminate()");
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object first, Object second) {
    Thread thread = (Thread) first;
    switch ((Action) action) {
      case DECLARE:
        return worker.request() == null ? null : thread;
      case START:
        boolean background =
            declared.take(thread) != null
                || thread instanceof ForkJoinWorkerThread
                || isOlder(thread);
        return background ? null : note(worker, thread, 0);
      case RUN:
        return thread == Thread.currentThread() ? resume(worker, notes.take(thread), thread) : null;
      default:
        carry((Action) action, worker, thread);
        return null;
    }
  }

  /** One that was made before the thread that starts it, such as a timer that waited for a use. */
  private static boolean isOlder(Thread thread) {
    return Fields.idOf(thread) < Fields.idOf(Thread.currentThread());
  }

  /** The carrier acts for the virtual thread, which cannot run meanwhile. */
  private void carry(Action action, Worker carrier, Thread virtual) {
    LiveThreads threads = carrier.routes.recording.threads;
    ThreadState state = threads.find(Fields.idOf(virtual));
    Handoff handoff = action == Action.MOUNT && state == null ? notes.take(virtual) : null;
    if (isOf(carrier, handoff)) {
      state = threads.adopt(virtual);
      if (state == null) {
        carrier.routes.lackedRoom();
        return;
      }
      carrier.routes.workerOf(state).enter(handoff, virtual, null);
    }
    Worker carried = state == null ? null : (Worker) state.serving;
    if (carried != null && action == Action.MOUNT) {
      carried.mounted(carrier.state.id);
    } else if (carried != null) {
      carried.unmounted();
      if (action == Action.END) {
        carried.switchTo(null, 0);
      }
    }
  }

  @Override
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown) {
    if (action == Action.DECLARE) {
      if (((Thread) token).isDaemon()) {
        declared.add(token, true);
      }
    } else {
      super.exit(action, worker, token, result, thrown);
    }
  }

  @Override
  protected void forget(boolean all) {
    super.forget(all);
    declared.forget(all);
  }

  @Override
  protected void forgetWhatWasUnderWay() {
    notes.forget(true);
  }

  private static final class Subclasses extends Hook {
    Subclasses(ThreadAdvice owner) {
      super(owner, Action.RUN);
    }

    @Override
    protected boolean fits(ClassNode type) {
      return THREAD.equals(type.superName);
    }
  }
}
