package wrench.agent.routes;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.Stack;

/** Gives samples to the routes and requests that their threads served. Callers hold the lock. */
public final class RouteSamples {
  private final Routes routes;

  /** Of requests whose route is not settled. */
  private List<Observation> waiting = new ArrayList<>();

  private List<? extends Observation> batch;

  RouteSamples(Routes routes) {
    this.routes = routes;
  }

  /** Also hangs each sample of handed-off work below its origin. */
  void add(List<? extends Observation> samples) {
    batch = samples;
    batch.sort(null);
    long earliest = System.nanoTime();
    for (Observation sample : batch) {
      earliest = sample.at - earliest < 0 ? sample.at : earliest;
    }
    for (Segment segment : routes.segmentsOfKnownRequests()) {
      long end = segment.end == 0 ? System.nanoTime() : segment.end;
      place(segment.threadId, segment.start, end, segment, null, segment.pool, segment.origin);
    }
    routes
        .timeline()
        .since(
            earliest,
            new Timeline.Visitor() {
              @Override
              public void visit(
                  long threadId, long start, long end, String route, String pool, Stack origin) {
                place(threadId, start, end, null, route, pool, origin);
              }
            });
    batch = null;
    addSettled();
  }

  void addSettled() {
    List<Observation> unsettled = new ArrayList<>();
    for (Observation sample : waiting) {
      String route = sample.route != null ? sample.route : sample.segment.request.route();
      if (route == null) {
        unsettled.add(sample);
      } else {
        long[] gains = gains(sample, Long.MAX_VALUE);
        ChangeTable table = tableOf(sample);
        Totals.Row row =
            routes.add(table, route, sample.pool, second(sample), third(sample), gains);
        long at = sample.at + sample.seenAfter - routes.recording.startedAt;
        if (row != null) {
          routes.recording.intervals.add(table, row.values(route), at, at, gains);
        }
      }
    }
    waiting = unsettled;
  }

  private void place(
      long threadId,
      long start,
      long end,
      Segment segment,
      String route,
      String pool,
      Stack origin) {
    for (int i = firstAt(threadId, start); i < batch.size(); i++) {
      Observation sample = batch.get(i);
      if (sample.compareTo(threadId, end) >= 0) {
        return;
      }
      if (sample.pool == null) {
        sample.segment = segment;
        sample.route = route;
        sample.pool = pool;
        sample.stack = routes.recording.stacks.below(origin, sample.stack);
        waiting.add(sample);
        if (segment != null) {
          long within = segment.end == 0 ? Long.MAX_VALUE : end - Math.max(sample.at, start);
          long[] gains = gains(sample, within);
          segment.request.addSample(tableOf(sample), pool, second(sample), third(sample), gains);
        }
      }
    }
  }

  private int firstAt(long threadId, long moment) {
    int low = 0;
    for (int high = batch.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (batch.get(middle).compareTo(threadId, moment) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private static ChangeTable tableOf(Observation sample) {
    return sample.allocated == null ? RouteTables.SAMPLES : RouteTables.ALLOCATION_SAMPLES;
  }

  private static Object second(Observation sample) {
    return sample.allocated == null ? sample.stack : sample.allocated;
  }

  private static Object third(Observation sample) {
    return sample.allocated == null ? null : sample.stack;
  }

  private static long[] gains(Observation sample, long mostNanos) {
    if (sample.allocated != null) {
      return new long[] {sample.count, sample.bytes};
    }
    return new long[] {
      sample.count,
      sample.cpuNanos,
      Math.min(sample.runningNanos, mostNanos),
      Math.min(sample.waitingNanos, mostNanos)
    };
  }
}
