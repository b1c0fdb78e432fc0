package wrench.agent.features;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.rewrite.Hook;
import wrench.agent.routes.Worker;

/** The hooks into one library, and what happens at them. There is one instance for each library. */
public abstract class Advice {
  protected final List<Hook> hooks = new ArrayList<>();
  private final String library;

  protected Advice(String library) {
    this.library = library;
  }

  public static List<Hook> hooksOf(List<Advice> advice) {
    List<Hook> hooks = new ArrayList<>();
    for (Advice each : advice) {
      hooks.addAll(each.hooks);
    }
    return hooks;
  }

  protected final Hook hook(Enum<?> action) {
    return add(new Hook(this, action));
  }

  protected final Hook add(Hook hook) {
    hooks.add(hook);
    return hook;
  }

  /** A quick test that comes before the guard against re-entry. It may allocate nothing. */
  protected boolean concerns(Enum<?> action, Object first, Object second) {
    return true;
  }

  /** The stage that the program has reached once it gets here. */
  protected Hook.Stage stageAt(Enum<?> action) {
    return Hook.Stage.START;
  }

  /** Returns the token for {@link #exit}, or null for no call of it. The thread is guarded. */
  protected abstract Object enter(Enum<?> action, Worker worker, Object first, Object second)
      throws ReflectiveOperationException;

  /** The worker may be of a later recording than the token. */
  protected void exit(Enum<?> action, Worker worker, Object token, Object result, boolean thrown)
      throws ReflectiveOperationException {}

  /** Lets go of what is gone; with {@code all}, of everything, since the session is over. */
  protected void forget(boolean all) {}

  /** Between two recordings the hooks see nothing, so what was under way may have ended unseen. */
  protected void forgetWhatWasUnderWay() {
    forget(true);
  }

  @Override
  public final String toString() {
    return library;
  }
}
