package wrench.agent.features.gc;

import java.util.List;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** Garbage collections and the heap's use. */
public final class GcFeature implements Feature {
  public GcFeature() {}

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    return context.options.gcMillis > 0 && context.hasManagement()
        ? List.of(new GcMonitor(context))
        : List.of();
  }
}
