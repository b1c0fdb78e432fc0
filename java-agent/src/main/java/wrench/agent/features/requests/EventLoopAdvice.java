package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;

import wrench.agent.routes.Scope;
import wrench.agent.routes.Worker;

/** The queues of Netty's event loops, and those that keep Vert.x's blocking tasks in order. */
final class EventLoopAdvice extends TaskAdvice {
  private static final String NETTY = "io/netty/util/concurrent/";
  private static final String QUEUE = "io/vertx/core/impl/TaskQueue";

  private enum Action {
    SUBMIT,
    SCHEDULE,
    GROW,
    RUN,
    ENQUEUE,
    DRAIN,
    NEXT
  }

  private final Members.Call delay = new Members.Call("delayNanos", 0);

  private final Members.Kind timer =
      new Members.Kind("io.netty.util.concurrent.ScheduledFutureTask");

  EventLoopAdvice() {
    super("event loops");
    String loop = NETTY + "SingleThreadEventExecutor";
    later(Action.SUBMIT).in(loop).on("addTask(").passing(0, NOTHING);
    later(Action.GROW).in(loop).on("doStartThread(").around();
    later(Action.SCHEDULE)
        .in(NETTY + "AbstractScheduledEventExecutor")
        .on("schedule(L" + NETTY + "ScheduledFutureTask;")
        .passing(0, NOTHING);
    later(Action.RUN)
        .in(NETTY + "AbstractEventExecutor")
        .on("safeExecute(", "runTask(")
        .passing(0, NOTHING)
        .around();
    later(Action.ENQUEUE).in(QUEUE).on("execute(Ljava/lang/Runnable;").passing(0, NOTHING).around();
    later(Action.DRAIN).in(QUEUE).on("run()").around();
    later(Action.NEXT).in(QUEUE).on("run()").beforeEachRun();
  }

  @Override
  protected boolean concerns(Enum<?> action, Object first, Object second) {
    return action != Action.RUN || notes.get(first) != null;
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object task, Object second)
      throws ReflectiveOperationException {
    switch ((Action) action) {
      case SUBMIT:
        // A timer's task passes through the queue once more, to be scheduled.
        return timer.has(task) ? null : note(worker, task, System.nanoTime());
      case SCHEDULE:
        return note(worker, task, 0);
      case RUN:
        if (isRunning(worker, task)) {
          return null;
        }
        // An early timer keeps its note, but may fall due before Netty reads the clock itself.
        boolean early = timer.has(task) && (Long) delay.on(worker, task) > 0;
        return resume(worker, early ? notes.get(task) : notes.take(task), task);
      case ENQUEUE:
        note(worker, task, System.nanoTime());
        return inPool(worker);
      case DRAIN:
        Visit visit = new Visit(worker, null, null);
        worker.switchTo(new Scope(null, null, task, worker.scope()), 0);
        return visit;
      case NEXT:
        // The loop may have begun before its hooks were in, and then nothing would end the task.
        return worker.scope() == null ? null : runNext(worker, task, worker.scope().outer);
      default:
        return inPool(worker);
    }
  }
}
