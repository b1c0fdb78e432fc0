package wrench.agent.features.cost;

import java.util.List;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** What wrench costs, and the application's CPU time that its budget is a share of. */
public final class CostFeature implements Feature {
  public CostFeature() {}

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    return List.of(new CostMonitor(context.recording));
  }
}
