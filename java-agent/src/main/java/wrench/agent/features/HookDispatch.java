package wrench.agent.features;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.boot.WrenchProbe0Hooks;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Ledger;
import wrench.agent.core.Notes;
import wrench.agent.core.OwnWork;
import wrench.agent.core.SlowPath;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.BootClasses;
import wrench.agent.output.Tables;
import wrench.agent.rewrite.Hook;
import wrench.agent.rewrite.Hooks;
import wrench.agent.rewrite.LoadedClasses;
import wrench.agent.routes.Worker;

/** Passes each call from a hook to its advice, under the guard, and keeps all faults to itself. */
public final class HookDispatch {
  private static final long MOST_WAIT_NANOS = 3_000_000_000L;

  private final List<Advice> advice;
  private final Hooks hooks;
  private final LoadedClasses loaded;
  private final Notes notes;
  private final AtomicBoolean[] asked = new AtomicBoolean[Hook.Stage.values().length];
  private volatile int stagesDone = 1 << Hook.Stage.START.ordinal();
  private volatile FeatureContext context;

  public HookDispatch(List<Advice> advice, Hooks hooks, LoadedClasses loaded, Notes notes) {
    this.advice = advice;
    this.hooks = hooks;
    this.loaded = loaded;
    this.notes = notes;
    for (int i = 0; i < asked.length; i++) {
      asked[i] = new AtomicBoolean();
    }
    BootClasses.define("WrenchProbe0Hooks");
    Sink.install(this);
  }

  /** The monitor that directs the hooks to one recording. */
  public Monitor into(FeatureContext next) {
    return new Monitor() {
      @Override
      public void start() {
        reachForeseenStages();
        for (Advice each : advice) {
          each.forgetWhatWasUnderWay();
        }
        context = next;
      }

      @Override
      public void collect() {
        reachForeseenStages();
        for (int i = 0; next.routes.ifOpened() != null && i < advice.size(); i++) {
          advice.get(i).forget(false);
        }
      }

      @Override
      public void write(Tables tables) {
        tables.describe("unmatched_entry_points", hooks.unmatchedEntryPoints());
      }
    };
  }

  public void release() {
    Sink.remove(this);
    for (Advice each : advice) {
      each.forget(true);
    }
  }

  /** A server's classes load before its first request, which then need not wait for the hooks. */
  private void reachForeseenStages() {
    for (Hook hook : hooks.placed()) {
      Hook.Stage stage = ((Advice) hook.owner).stageAt(hook.action);
      if ((stagesDone & 1 << stage.ordinal()) == 0 && !asked[stage.ordinal()].getAndSet(true)) {
        try {
          loaded.reach(stage);
        } finally {
          done(1 << stage.ordinal());
        }
      }
    }
  }

  private Object dispatch(int id, Object first, Object second, boolean entry, boolean thrown) {
    Hook hook = Hook.byId(id);
    Advice owner = (Advice) hook.owner;
    FeatureContext current = context;
    if (current == null || (entry && !(hooks.isLive(hook) && concerns(hook, first, second)))) {
      return null;
    }
    ThreadState state = SlowPath.guard(current.recording);
    if (state == null) {
      return null;
    }
    try {
      if (!Ledger.covers(state)) {
        current.routes.open().lackedRoom();
      } else if (!entry) {
        owner.exit(hook.action, current.routes.open().workerOf(state), first, second, thrown);
      } else if (!hooks.isOff(owner)) {
        reach(owner.stageAt(hook.action));
        Worker worker = current.routes.open().workerOf(state);
        return owner.enter(hook.action, worker, first, second);
      }
    } catch (ReflectiveOperationException
        | ClassCastException
        | LinkageError
        | SecurityException misfit) {
      hooks.turnOff(owner, misfit.toString());
    } catch (RuntimeException | OutOfMemoryError fault) {
      notes.error("a hook for " + owner, fault);
    } finally {
      SlowPath.unguard(state);
    }
    return null;
  }

  private boolean concerns(Hook hook, Object first, Object second) {
    try {
      return ((Advice) hook.owner).concerns(hook.action, first, second);
    } catch (LinkageError absentModule) {
      return false; // no object has a type that this JVM lacks
    } catch (RuntimeException fault) {
      notes.error("a hook for " + hook.owner, fault);
      return false;
    }
  }

  /** Not for ever: rewriting may need a lock that this thread holds. */
  private void reach(Hook.Stage stage) {
    int bit = 1 << stage.ordinal();
    if ((stagesDone & bit) != 0) {
      return;
    }
    if (!asked[stage.ordinal()].getAndSet(true)) {
      OwnWork.privileged(
          new Runnable() {
            @Override
            public void run() {
              reachOnOwnThread(stage, bit);
            }
          });
    }
    long start = System.nanoTime();
    while ((stagesDone & bit) == 0 && System.nanoTime() - start < MOST_WAIT_NANOS) {
      LockSupport.parkNanos(1_000_000);
    }
    done(bit);
  }

  private void reachOnOwnThread(Hook.Stage stage, int bit) {
    new AgentThread("hooking") {
      @Override
      protected void work() {
        loaded.reach(stage);
        done(bit);
      }

      @Override
      protected void failed(Throwable fault) {
        done(bit);
        notes.error("putting in hooks", fault);
      }
    }.launch();
  }

  private synchronized void done(int bit) {
    stagesDone |= bit;
  }

  /** A class of its own, which is loaded only once its superclass is defined. */
  private static final class Sink extends WrenchProbe0Hooks {
    private final HookDispatch target;

    private Sink(HookDispatch target) {
      this.target = target;
    }

    static void install(HookDispatch target) {
      sink = new Sink(target);
    }

    static void remove(HookDispatch target) {
      if (sink != null && ((Sink) sink).target == target) {
        sink = null;
      }
    }

    @Override
    protected Object onEnter(int hook, Object first, Object second) {
      return target.dispatch(hook, first, second, true, false);
    }

    @Override
    protected void onExit(int hook, Object token, Object result, boolean thrown) {
      target.dispatch(hook, token, result, false, thrown);
    }
  }
}
