package wrench.agent.features.sql;

import java.util.List;
import wrench.agent.config.Options;
import wrench.agent.features.Advice;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** JDBC statements and the waits for connections. They go into the tables by route. */
public final class SqlFeature implements Feature {
  private Advice advice;

  public SqlFeature() {}

  @Override
  public synchronized List<Advice> advice(Options options) {
    if (options.sql && advice == null) {
      advice = new JdbcAdvice();
    }
    return options.sql ? List.of(advice) : List.of();
  }

  @Override
  public List<Monitor> monitors(FeatureContext context) {
    return List.of();
  }
}
