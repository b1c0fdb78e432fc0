package wrench.agent.features.threads;

import java.util.List;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.rewrite.ThreadHooks;

/** Each thread's states and meters over time, and who started it. */
public final class ThreadsFeature implements Feature {
  /** It outlives recordings, because changing Thread costs the JIT some of its work. */
  private ThreadExitHook exitHook;

  public ThreadsFeature() {}

  @Override
  public synchronized List<Monitor> monitors(FeatureContext context) {
    if (context.options.threadsMillis == 0) {
      return List.of();
    }
    context.hasManagement();
    if (exitHook == null) {
      exitHook = new ThreadExitHook(context.instrumentation);
    }
    return List.of(new StartMonitor(context), new ThreadMonitor(context, exitHook));
  }

  @Override
  public synchronized void release() {
    if (exitHook != null) {
      exitHook.remove();
      exitHook = null;
    }
    ThreadHooks.remove();
  }
}
