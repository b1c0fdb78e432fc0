package wrench.agent.routes;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wrench.agent.hotspot.AtomicSlot;

/** The slowest few requests of each route. */
public final class SlowestRequests {
  private static final int KEPT = 10;

  /** Its keys are the routes' names, which live as long as the recording. */
  private final WeakTable<AtomicSlot<Request[]>> byRoute = new WeakTable<>(4 * Routes.MOST_ROUTES);

  SlowestRequests() {}

  /** Says whether the request, which has ended, is among them now. */
  boolean keep(Request request) {
    if (byRoute.get(request.route()) == null) {
      byRoute.add(request.route(), new AtomicSlot<>());
    }
    AtomicSlot<Request[]> slot = byRoute.oldest(request.route(), false);
    while (slot != null) {
      Request[] before = slot.get();
      int count = before == null ? 0 : before.length;
      int fastest = count < KEPT ? count : fastestOf(before);
      if (fastest < count && wall(before[fastest]) >= wall(request)) {
        return false;
      }
      Request[] after =
          before == null ? new Request[1] : Arrays.copyOf(before, Math.max(count, fastest + 1));
      after[fastest] = request;
      if (slot.swap(before, after)) {
        if (fastest < count) {
          before[fastest].dropDetail();
        }
        return true;
      }
    }
    return false;
  }

  public List<Request> list() {
    List<Request> all = new ArrayList<>();
    for (AtomicSlot<Request[]> slot : byRoute.values()) {
      Request[] kept = slot.get();
      all.addAll(kept == null ? List.of() : Arrays.asList(kept));
    }
    return all;
  }

  private static int fastestOf(Request[] requests) {
    int fastest = 0;
    for (int i = 1; i < requests.length; i++) {
      fastest = wall(requests[i]) < wall(requests[fastest]) ? i : fastest;
    }
    return fastest;
  }

  private static long wall(Request request) {
    return request.end - request.start;
  }
}
