package wrench.agent.boot;

import wrench.agent.jdk.DontInline;
import wrench.agent.jdk.Hidden;

/**
 * What hooked methods of libraries and of the JDK call. Nothing of wrench's is thrown from here.
 */
public abstract class WrenchProbe0Hooks {
  /** Null while no session has hooks. */
  public static volatile WrenchProbe0Hooks sink;

  protected WrenchProbe0Hooks() {}

  /** Returns the token for the method's exit, or null if that is of no interest. */
  @Hidden
  @DontInline
  public static Object enter(Object first, Object second, int hook) {
    try {
      WrenchProbe0Hooks current = sink;
      return current == null ? null : current.onEnter(hook, first, second);
    } catch (VirtualMachineError noRoom) {
      return null;
    }
  }

  /** {@code result} is null unless the method returns an object. */
  @Hidden
  public static void exit(Object result, Object token, int hook) {
    if (token != null) {
      leave(hook, token, result, false);
    }
  }

  @Hidden
  public static void thrown(Object token, int hook) {
    if (token != null) {
      leave(hook, token, null, true);
    }
  }

  @Hidden
  @DontInline
  private static void leave(int hook, Object token, Object result, boolean thrown) {
    try {
      WrenchProbe0Hooks current = sink;
      if (current != null) {
        current.onExit(hook, token, result, thrown);
      }
    } catch (VirtualMachineError noRoom) {
      // The application's own outcome matters more.
    }
  }

  protected abstract Object onEnter(int hook, Object first, Object second);

  protected abstract void onExit(int hook, Object token, Object result, boolean thrown);
}
