package wrench.agent.features.sampling;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.features.SampledObject;
import wrench.agent.features.SampledObjects;
import wrench.agent.routes.RouteBook;

/** Matches the objects that are followed with the allocation samples of one batch. */
final class SampleNames {
  private final Map<Long, TreeMap<Long, Sample>> byTraceAndTime = new HashMap<>();
  private final Map<Stack, Deque<Sample>> byStack = new HashMap<>();

  SampleNames() {}

  void add(int nativeThread, int stackNumber, Sample sample) {
    long trace = (long) nativeThread << 32 | (stackNumber & 0xFFFFFFFFL);
    TreeMap<Long, Sample> byTime = byTraceAndTime.get(trace);
    if (byTime == null) {
      byTraceAndTime.put(trace, byTime = new TreeMap<>());
    }
    byTime.put(sample.at, sample);
    if (!byStack.containsKey(sample.stack)) {
      byStack.put(sample.stack, new ArrayDeque<>());
    }
    byStack.get(sample.stack).add(sample);
  }

  /** The library makes an object's handle just after its sample, on the same thread. */
  void giveTo(
      SampledObjects objects, Recording recording, RouteBook routes, long from, long until) {
    synchronized (objects) {
      for (SampledObject object : objects.unnamedBefore(until)) {
        TreeMap<Long, Sample> byTime = byTraceAndTime.get(object.trace);
        Map.Entry<Long, Sample> found = byTime == null ? null : byTime.floorEntry(object.madeAt);
        Sample sample = found == null ? null : found.getValue();
        if (sample != null && sample.stack != null && !sample.stack.frame.name.equals("[wrench]")) {
          object.type = sample.allocated;
          object.stack = sample.stack;
          object.route = routeOf(sample, routes);
        } else if (sample == null
            && object.madeAt - from < 0
            && object.madeAt - recording.startedAt > 0) {
          // Its batch was lost, but its bytes are in the heap all the same.
          object.type = recording.classes.named("(unknown class)");
          object.stack = recording.stacks.overflow(null);
        }
        object.named = true;
      }
      objects.namedUntil = until;
    }
  }

  /** Where the request is forgotten, the later samples of the same stack take turns to stand in. */
  private String routeOf(Sample sample, RouteBook routes) {
    String route = routes.routeAt(sample.threadId, sample.at);
    if (route == null && routes.hasForgotten(sample.at)) {
      Deque<Sample> alike = byStack.get(sample.stack);
      for (Sample other = alike.poll(); other != null; other = alike.poll()) {
        if (!routes.hasForgotten(other.at)) {
          alike.add(other);
          return routes.routeAt(other.threadId, other.at);
        }
      }
    }
    return route;
  }
}
