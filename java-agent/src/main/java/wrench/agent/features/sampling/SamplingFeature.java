package wrench.agent.features.sampling;

import java.util.List;
import wrench.agent.config.Options;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** Samples of time, and in {@code mode: sample} of allocation. */
public final class SamplingFeature implements Feature {
  public SamplingFeature() {}

  @Override
  public void prepare(Options options) {
    if (options.mode.takesSamples() && !options.sampler.equals("jfr")) {
      AsyncProfilerLibrary.loadAhead(options);
    }
  }

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    return context.options.mode.takesSamples() ? List.of(new Sampler(context)) : List.of();
  }
}
