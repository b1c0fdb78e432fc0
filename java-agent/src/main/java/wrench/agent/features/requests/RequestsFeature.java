package wrench.agent.features.requests;

import java.util.List;
import wrench.agent.config.Options;
import wrench.agent.features.Advice;
import wrench.agent.features.Feature;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;

/** Requests, the threads that their work goes to, and the tables by route. */
public final class RequestsFeature implements Feature {
  /** Of the application's objects that one table keeps a note about. */
  static final int MOST_PENDING = 1 << 17;

  private List<Advice> advice;

  public RequestsFeature() {}

  @Override
  public synchronized List<Advice> advice(Options options) {
    if (options.requests && advice == null) {
      advice =
          List.of(
              new ServletAdvice(),
              new HttpServerAdvice(),
              new NettyAdvice(),
              new EntryAdvice(),
              new SpringAdvice(),
              new VertxAdvice(),
              new PoolAdvice(),
              new ThreadAdvice(),
              new StageAdvice(),
              new EventLoopAdvice(),
              new ContainerTaskAdvice(),
              new ReactorAdvice(),
              new CoroutineAdvice(),
              new PinningAdvice());
    }
    return options.requests ? advice : List.of();
  }

  /** Statements outside any request are in these tables too. */
  @Override
  public List<Monitor> monitors(FeatureContext context) {
    boolean wanted = context.options.requests || context.options.sql;
    return wanted ? List.of(new RouteMonitor(context)) : List.of();
  }
}
