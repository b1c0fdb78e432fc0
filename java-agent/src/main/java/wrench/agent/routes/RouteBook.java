package wrench.agent.routes;

import java.util.List;
import wrench.agent.core.Recording;
import wrench.agent.core.Serving;
import wrench.agent.core.Stack;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.AtomicSlot;

/** A recording's {@link Routes}, which cost nothing until the program meets a hook. */
public final class RouteBook {
  private final Recording recording;
  private final double shareOfTime;
  private final AtomicSlot<Routes> routes = new AtomicSlot<>();
  private RouteSamples samples;

  /** Walks at hand-offs may take this share of one core's time. */
  public RouteBook(Recording recording, double shareOfTime) {
    this.recording = recording;
    this.shareOfTime = shareOfTime;
  }

  /** Null if nothing has needed them. */
  public Routes ifOpened() {
    return routes.get();
  }

  public Routes open() {
    if (routes.get() == null) {
      Routes fresh = new Routes(recording, shareOfTime);
      if (routes.swap(null, fresh)) {
        fresh.chargeTables();
      }
    }
    return routes.get();
  }

  /** Also hangs each sample of handed-off work below its origin. The caller holds the lock. */
  public void addSamples(List<? extends Observation> batch) {
    if (routes.get() != null && routes.get().hasRequests()) {
      samples = samples != null ? samples : new RouteSamples(routes.get());
      if (batch.isEmpty()) {
        samples.addSettled();
      } else {
        samples.add(batch);
      }
    }
  }

  /** The request that the thread serves now, or null. */
  public Serving.Work requestOf(long threadId) {
    ThreadState state = recording.threads.find(threadId);
    Serving serving = state == null ? null : state.serving;
    return serving == null ? null : serving.request();
  }

  /** The route that the thread served at a recent reading of the nano clock, or null. */
  public String routeAt(long thread, long moment) {
    Routes known = routes.get();
    if (known == null || !known.hasRequests()) {
      return null;
    }
    for (Segment segment : known.currentSegments()) {
      if (segment.threadId == thread && moment - segment.start >= 0) {
        segment.request.settleIfNamed();
        return segment.request.route();
      }
    }
    String[] found = {null};
    known.timeline().since(
        moment,
        new Timeline.Visitor() {
          @Override
          public boolean visit(
              long threadId, long start, long end, String route, String pool, Stack origin) {
            found[0] = threadId == thread && moment - start >= 0 && moment - end < 0 ? route : null;
            return found[0] == null;
          }
        });
    return found[0];
  }
}
