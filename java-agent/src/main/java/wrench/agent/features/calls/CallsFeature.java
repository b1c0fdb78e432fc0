package wrench.agent.features.calls;

import java.util.List;
import wrench.agent.core.Recording;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** Counts, times and sites of the included methods. The probes themselves are in the core. */
public final class CallsFeature implements Feature {
  public CallsFeature() {}

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    Recording recording = context.recording;
    return context.options.mode.timesCalls()
        ? List.of(new CallTables(recording), new TimingMonitor(recording))
        : List.of(new CallTables(recording));
  }
}
