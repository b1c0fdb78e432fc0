package wrench.agent.features.threads;

import java.util.List;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.rewrite.ThreadHooks;

/** Each thread's states and meters over time, and who started it. */
public final class ThreadsFeature implements Feature {
  public ThreadsFeature() {}

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    if (context.options.threadsMillis == 0) {
      return List.of();
    }
    context.hasManagement();
    ThreadHooks hooks = ThreadHooks.install(context.instrumentation);
    return List.of(new StartMonitor(context, hooks), new ThreadMonitor(context, hooks));
  }

  @Override
  public void release() {
    ThreadHooks.remove();
  }
}
