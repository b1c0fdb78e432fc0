package wrench.agent.jfr;

import wrench.agent.core.AgentThread;
import wrench.agent.core.Notes;
import wrench.agent.hotspot.RecorderThreads;

/**
 * Takes the place of the recorder's shutdown hook, to look at the disk before that writes: a full
 * disk is a likely reason for the exit. Callers hold the lock that the JVM's shutdown takes first.
 */
final class JfrExit extends AgentThread {
  private final Thread hook;
  private final Runnable first;
  private final Notes notes;

  private JfrExit(Thread hook, Runnable first, Notes notes) {
    super("flight-exit");
    this.hook = hook;
    this.first = first;
    this.notes = notes;
    setContextClassLoader(null);
  }

  /** Null if the hook is not there to be replaced. */
  static JfrExit install(Runnable first, Notes notes) {
    for (Thread hook : RecorderThreads.all()) {
      if (hook.getState() == State.NEW) {
        JfrExit exit = new JfrExit(hook, first, notes);
        return swap(hook, exit) ? exit : null;
      }
    }
    return null;
  }

  void uninstall() {
    swap(this, hook);
  }

  @Override
  protected void work() {
    try {
      first.run();
    } finally {
      hook.run();
    }
  }

  @Override
  protected void failed(Throwable fault) {
    notes.error("ending the flight recorder", fault);
  }

  private static boolean swap(Thread out, Thread in) {
    try {
      Runtime.getRuntime().addShutdownHook(in);
      return Runtime.getRuntime().removeShutdownHook(out);
    } catch (IllegalStateException exiting) {
      return false;
    }
  }
}
