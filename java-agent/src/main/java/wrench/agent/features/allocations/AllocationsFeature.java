package wrench.agent.features.allocations;

import java.util.List;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** Constructed objects, arrays, and the bytes that the threads really allocated. */
public final class AllocationsFeature implements Feature {
  public AllocationsFeature() {}

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    Monitor allocated = new AllocatedBytes(context.recording);
    return context.options.mode.countsCalls()
        ? List.of(new AllocationTables(), new ArrayTables(), allocated)
        : List.of(new AllocationTables(), allocated);
  }
}
