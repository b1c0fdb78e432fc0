package wrench.agent.routes;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import wrench.agent.core.Stack;

/** The route that each thread served between two moments, for many questions about single ones. */
final class RouteIndex implements Timeline.Visitor {
  final long from;
  final long until = System.nanoTime();

  /** By thread, and then by each moment at which its route changed. */
  private final Map<Long, TreeMap<Long, String>> changes = new HashMap<>();

  RouteIndex(Routes routes, long from) {
    this.from = from;
    for (Segment each : routes.segmentsOfKnownRequests()) {
      long end = each.end == 0 ? until : each.end;
      visit(each.threadId, each.start, end, each.request.routeSoFar(), null, null);
    }
    routes.timeline().since(from, this);
  }

  @Override
  public void visit(long threadId, long start, long end, String route, String pool, Stack origin) {
    if (end - from >= 0 && end != start) {
      changes.putIfAbsent(threadId, new TreeMap<>());
      changes.get(threadId).put(start - from, route);
      changes.get(threadId).putIfAbsent(end - from, null);
    }
  }

  String routeAt(long threadId, long moment) {
    TreeMap<Long, String> own = changes.get(threadId);
    Map.Entry<Long, String> last = own == null ? null : own.floorEntry(moment - from);
    return last == null ? null : last.getValue();
  }
}
