package wrench.agent.features;

import java.util.List;
import wrench.agent.config.Options;
import wrench.agent.rewrite.ExtraRewrite;

/** One subject that the agent records. Each lives in a package below this one. */
public interface Feature {
  /** Begins slow preparations, which go on while the session starts. */
  default void prepare(Options options) {}

  /** What it changes in each included method, beside the call probes. Null for nothing. */
  default ExtraRewrite rewrite(Options options) {
    return null;
  }

  /** What it does in methods of libraries and of the JDK, whatever is included. */
  default List<Advice> advice(Options options) {
    return List.of();
  }

  /** What polls and writes for one recording. Empty if the options turn the feature off. */
  List<Monitor> monitors(FeatureContext context);

  /** Takes out what outlives a recording, once the session stops for good. */
  default void release() {}
}
