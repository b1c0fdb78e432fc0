package wrench.agent.features.allocations;

import java.util.List;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** Constructed objects, and the bytes that the threads really allocated. */
public final class AllocationsFeature implements Feature {
  public AllocationsFeature() {}

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    return List.of(new AllocationTables(), new AllocatedBytes(context.recording));
  }
}
