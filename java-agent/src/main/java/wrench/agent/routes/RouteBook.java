package wrench.agent.routes;

import java.lang.ref.WeakReference;
import java.util.List;
import wrench.agent.core.Recording;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.AtomicSlot;

/** A recording's {@link Routes}, which cost nothing until the program meets a hook. */
public final class RouteBook {
  private final Recording recording;
  private final double shareOfTime;
  private final AtomicSlot<Routes> routes = new AtomicSlot<>();
  private RouteSamples samples;
  private volatile WeakReference<RouteIndex> index = new WeakReference<>(null);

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

  /** The route that the thread serves now, as far as that is known; or null. */
  public String routeOf(long threadId) {
    ThreadState state = recording.threads.find(threadId);
    Request request =
        state == null || state.serving == null ? null : ((Worker) state.serving).current();
    return request == null ? null : request.routeSoFar();
  }

  /** The same as {@link #routeAt}, for a time since the start of the recording. */
  public String routeAfter(long threadId, long nanos) {
    return routeAt(threadId, recording.startedAt + nanos);
  }

  /** Whether so many requests have come since that {@link #routeAt} may no longer know. */
  public boolean hasForgotten(long moment) {
    Routes known = routes.get();
    return known != null && known.hasRequests() && known.timeline().hasForgotten(moment);
  }

  /** The route that the thread served at a recent reading of the nano clock, or null. */
  public String routeAt(long threadId, long moment) {
    Routes known = routes.get();
    if (known == null || !known.hasRequests()) {
      return null;
    }
    RouteIndex fitting = index.get();
    if (fitting == null || moment - fitting.from < 0 || moment - fitting.until >= 0) {
      // Twice as far back as was asked, so that a batch in any order needs few of them.
      fitting = new RouteIndex(known, 2 * moment - System.nanoTime());
      index = new WeakReference<>(fitting);
    }
    return fitting.routeAt(threadId, moment);
  }
}
