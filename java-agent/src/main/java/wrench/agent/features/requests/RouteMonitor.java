package wrench.agent.features.requests;

import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.Recording;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.output.Tables;
import wrench.agent.routes.Request;
import wrench.agent.routes.RouteBook;
import wrench.agent.routes.RouteTables;
import wrench.agent.routes.Routes;
import wrench.agent.routes.Totals;

/** Settles the requests that go on for long, and writes the totals by route. */
final class RouteMonitor implements Monitor {
  /** By then a framework has matched the route, unless a filter or an upload holds it up. */
  private static final long SETTLED_AFTER_NANOS = 5_000_000_000L;

  /** Its samples wait for its route meanwhile. */
  private static final long MOST_WAIT_NANOS = 60_000_000_000L;

  private final Recording recording;
  private final RouteBook book;
  private long charged;

  RouteMonitor(FeatureContext context) {
    recording = context.recording;
    book = context.routes;
  }

  @Override
  public synchronized void collect() {
    Routes routes = book.ifOpened();
    if (routes != null) {
      for (Request request : routes.openRequests()) {
        long age = System.nanoTime() - request.start;
        boolean isOld =
            age > SETTLED_AFTER_NANOS && (request.routeSoFar() != null || age > MOST_WAIT_NANOS);
        if (request.isNamed() || isOld) {
          request.settle();
        }
      }
      long held = routes.bytesOfRequests();
      recording.budget.charge(held - charged);
      charged = held;
    }
  }

  @Override
  public void stop() {
    if (book.ifOpened() != null) {
      book.ifOpened().cutShort();
    }
  }

  @Override
  public void writeTotals(Tables out) {
    totals(out, false);
  }

  private void totals(Tables out, boolean ofSamples) {
    Routes routes = book.ifOpened();
    List<Totals.Row> rows = routes == null ? List.of() : routes.totals.rows();
    for (ChangeTable table : RouteTables.ALL) {
      if (!rows.isEmpty() && RouteTables.holdsSamples(table) == ofSamples) {
        out.totals(table);
        for (Totals.Row row : rows) {
          if (row.table == table) {
            out.row(row.values(row.route));
          }
        }
      }
    }
  }

  @Override
  public void write(Tables out) {
    Routes routes = book.ifOpened();
    if (routes == null) {
      return;
    }
    if (routes.isIncomplete()) {
      recording.notes.warn(
          "routes-incomplete",
          "Some work could not be given to its request, so figures by route may be too low. Raise"
              + " `memory`, or narrow `include`.");
    }
    if (routes.wasCrowded()) {
      recording.notes.warn(
          "routes-crowded",
          "More tasks waited, or more statements were open, than wrench follows at once. Some of"
              + " them lack their request or their text. Record under a lighter load.");
    }
    totals(out, true);
    new RequestTables(routes).write(out);
  }
}
