package wrench.agent.features.sampling;

import java.util.List;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** Samples of time and of allocation. */
public final class SamplingFeature implements Feature {
  public SamplingFeature() {}

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    if (!context.options.mode.takesSamples()) {
      return List.of();
    }
    return List.of(new WallSampler(context), new SampleTables());
  }
}
