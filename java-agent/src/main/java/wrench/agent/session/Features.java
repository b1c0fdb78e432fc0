package wrench.agent.session;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.config.Options;
import wrench.agent.features.Advice;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.features.allocations.AllocationsFeature;
import wrench.agent.features.calls.CallsFeature;
import wrench.agent.features.cost.CostFeature;
import wrench.agent.features.gc.GcFeature;
import wrench.agent.features.heap.HeapFeature;
import wrench.agent.features.locks.LocksFeature;
import wrench.agent.features.requests.RequestsFeature;
import wrench.agent.features.sampling.SamplingFeature;
import wrench.agent.features.sql.SqlFeature;
import wrench.agent.features.threads.ThreadsFeature;
import wrench.agent.rewrite.ExtraRewrite;

/** Every feature of the agent. */
final class Features {
  /**
   * They start in this order and stop in reverse, so the later ones leave out the slow ones' work.
   */
  private static final List<Feature> ALL =
      List.of(
          new CallsFeature(),
          new SamplingFeature(),
          new HeapFeature(),
          new SqlFeature(),
          new RequestsFeature(),
          new LocksFeature(),
          new GcFeature(),
          new ThreadsFeature(),
          new AllocationsFeature(),
          new CostFeature());

  private Features() {}

  static void prepare(Options options) {
    for (Feature feature : ALL) {
      feature.prepare(options);
    }
  }

  static List<ExtraRewrite> rewrites(Options options) {
    List<ExtraRewrite> rewrites = new ArrayList<>();
    for (Feature feature : ALL) {
      ExtraRewrite rewrite = feature.rewrite(options);
      if (rewrite != null) {
        rewrites.add(rewrite);
      }
    }
    return rewrites;
  }

  static List<Advice> advice(Options options) {
    List<Advice> advice = new ArrayList<>();
    for (Feature feature : ALL) {
      advice.addAll(feature.advice(options));
    }
    return advice;
  }

  static List<Monitor> monitors(FeatureContext context) {
    List<Monitor> monitors = new ArrayList<>();
    for (Feature feature : ALL) {
      monitors.addAll(feature.monitors(context));
    }
    return monitors;
  }

  static void release() {
    for (Feature feature : ALL) {
      feature.release();
    }
  }
}
