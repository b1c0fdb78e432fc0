package wrench.agent.features.locks;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.config.Options;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.hotspot.BootClasses;
import wrench.agent.rewrite.ExtraRewrite;

/** Waits for locks and deadlocks, and under {@code locks: trace} every acquisition. */
public final class LocksFeature implements Feature {
  public LocksFeature() {}

  @Override
  public ExtraRewrite rewrite(Options options) {
    if (!options.tracesLocks()) {
      return null;
    }
    BootClasses.define("WrenchProbe0Locks");
    try {
      JdkLocks.load();
    } catch (InternalError | LinkageError otherJdk) {
      throw new IllegalArgumentException(
          "`locks: trace` does not know this JDK's locks. Upgrade wrench, or use"
              + " `locks: contention`");
    }
    return new LockRewrite();
  }

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    Options options = context.options;
    List<Monitor> monitors = new ArrayList<>();
    if (!options.locks.equals("off") && context.hasManagement()) {
      monitors.add(new BlockMonitor(context, options.tracesLocks()));
    }
    if (options.tracesLocks()) {
      monitors.add(new LockTraceMonitor(context.recording));
    }
    return monitors;
  }
}
