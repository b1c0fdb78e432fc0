package wrench.agent.features.heap;

import java.util.List;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.rewrite.ThreadHooks;

/** What stays in the heap after collections, where it was made, and what holds it. */
public final class HeapFeature implements Feature {
  public HeapFeature() {}

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    if (!context.options.survivors || !context.hasManagement()) {
      return List.of();
    }
    ThreadHooks.install(context.instrumentation);
    HeapMonitor monitor = new HeapMonitor(context);
    return context.jfr == null
        ? List.of(monitor)
        : List.of(monitor, new Inspector(context, monitor));
  }

  @Override
  public void release() {
    ThreadHooks.remove();
  }
}
