package wrench.agent.features.requests;

import static wrench.agent.rewrite.Hook.NOTHING;
import static wrench.agent.rewrite.Hook.SELF;

import java.util.concurrent.Delayed;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.objectweb.asm.tree.ClassNode;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Handoff;
import wrench.agent.routes.WeakTable;
import wrench.agent.routes.Worker;

/** The JDK's thread pools. Only methods that are called anew for each task can be hooked late. */
final class PoolAdvice extends TaskAdvice {
  private static final String CONCURRENT = "java/util/concurrent/";
  private static final String POOL = CONCURRENT + "ThreadPoolExecutor";
  private static final String BEFORE = "(Ljava/lang/Thread;Ljava/lang/Runnable;)V";
  private static final String AFTER = "(Ljava/lang/Runnable;Ljava/lang/Throwable;)V";

  private enum Action {
    SUBMIT,
    SCHEDULE,
    PUSH,
    REJECT,
    GROW,
    BEFORE_TASK,
    AFTER_TASK,
    FORKED_TASK
  }

  /** Apart, so that very many timeouts cannot crowd out the tasks that are due now. */
  private final WeakTable<Handoff> delayed = new WeakTable<>(RequestsFeature.MOST_PENDING);

  PoolAdvice() {
    super("thread pools");
    String pools = POOL.replace('/', '.');
    later(Action.SUBMIT).in(POOL).on("execute(").passing(0, NOTHING);
    later(Action.REJECT).in(POOL).on("reject(").passing(0, SELF);
    later(Action.GROW).in(POOL).on("addWorker(").around();
    later(Action.SCHEDULE)
        .in(CONCURRENT + "ScheduledThreadPoolExecutor")
        .on("delayedExecute(")
        .passing(0, NOTHING);
    later(Action.SCHEDULE)
        .in(CONCURRENT + "ForkJoinPool")
        .on("scheduleDelayedTask(")
        .passing(0, NOTHING)
        .optional();
    // A subclass need not call the method that it overrides.
    add(new InPools(Action.BEFORE_TASK))
        .from(Hook.Stage.REQUESTS)
        .in(POOL)
        .inSubtypes(BEFORE, pools)
        .on("beforeExecute" + BEFORE)
        .passing(1, NOTHING);
    add(new InPools(Action.AFTER_TASK))
        .from(Hook.Stage.REQUESTS)
        .in(POOL)
        .inSubtypes(AFTER, pools)
        .on("afterExecute" + AFTER);
    String task = "(L" + CONCURRENT + "ForkJoinTask;";
    later(Action.PUSH)
        .in(CONCURRENT + "ForkJoinPool$WorkQueue")
        .on("push" + task, "lockedPush" + task)
        .passing(0, 1);
    later(Action.FORKED_TASK)
        .in(CONCURRENT + "ForkJoinTask")
        .on("doExec(")
        .passing(SELF, NOTHING)
        .around();
  }

  @Override
  protected boolean concerns(Enum<?> action, Object first, Object second) {
    if (action == Action.PUSH) {
      return second == null || !schedulesVirtualThreads((ForkJoinPool) second);
    }
    return action != Action.FORKED_TASK || notes.get(first) != null || delayed.get(first) != null;
  }

  /** What is pushed there is a thread that was woken, and no work of whoever woke it. */
  private static boolean schedulesVirtualThreads(ForkJoinPool pool) {
    return pool.getClass() == ForkJoinPool.class
        && pool.getFactory().getClass().getName().startsWith("java.lang.VirtualThread");
  }

  @Override
  protected Object enter(Enum<?> action, Worker worker, Object task, Object second) {
    switch ((Action) action) {
      case SUBMIT:
      case PUSH:
        return note(worker, task, System.nanoTime());
      case SCHEDULE:
        return worker.request() == null ? null : schedule(worker, (Delayed) task);
      case REJECT:
        // The JDK's handlers are done with the task, but the application's may queue it after all.
        if (worker.request() != null && hasJdksHandler((ThreadPoolExecutor) second)) {
          notes.take(task);
        }
        return null;
      case GROW:
        return inPool(worker);
      case BEFORE_TASK:
        return isRunning(worker, task) ? null : runNext(worker, task, null);
      case AFTER_TASK:
        worker.switchTo(null, 0);
        return null;
      default:
        return resume(worker, take(task), task);
    }
  }

  private static boolean hasJdksHandler(ThreadPoolExecutor pool) {
    return pool.getRejectedExecutionHandler().getClass().getModule() == Object.class.getModule();
  }

  /** A periodic task outlives the request that happened to set it up. */
  private Object schedule(Worker worker, Delayed task) {
    long delay = Math.max(Math.min(task.getDelay(TimeUnit.NANOSECONDS), Long.MAX_VALUE / 4), 0);
    boolean periodic =
        task instanceof RunnableScheduledFuture && ((RunnableScheduledFuture<?>) task).isPeriodic();
    return periodic ? null : note(delayed, worker, task, System.nanoTime() + delay);
  }

  @Override
  Handoff take(Object task) {
    Handoff handoff = notes.take(task);
    return handoff != null ? handoff : delayed.take(task);
  }

  /** A cancelled timeout stays in its pool's queue until it is due. */
  @Override
  protected void forget(boolean all) {
    super.forget(all);
    for (Object task : delayed.keys()) {
      if (task instanceof FutureTask
          && task.getClass().getModule() == Object.class.getModule()
          && ((FutureTask<?>) task).isCancelled()) {
        delayed.take(task);
      }
    }
    delayed.forget(all);
  }

  /** Not in a library's own copy of the pool, such as Tomcat's, whose submissions are not seen. */
  private final class InPools extends Hook {
    InPools(Action action) {
      super(PoolAdvice.this, action);
    }

    @Override
    protected boolean fits(ClassNode type) {
      return type.name.equals(POOL) || !type.superName.endsWith("/AbstractExecutorService");
    }
  }
}
