package wrench.agent.features.requests;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.core.ChangeTable;
import wrench.agent.output.Tables;
import wrench.agent.routes.Execution;
import wrench.agent.routes.Request;
import wrench.agent.routes.RouteTables;
import wrench.agent.routes.Routes;
import wrench.agent.routes.Segment;
import wrench.agent.routes.Totals;

/** Writes each route's slowest requests, with their timelines and their own figures. */
final class RequestTables {
  private final long zero;
  private final List<Request> kept;

  /** Null for a request whose detail found no room. */
  private final Map<Request, List<Totals.Row>> rows = new IdentityHashMap<>();

  RequestTables(Routes routes) {
    zero = routes.recording.startedAt;
    kept = routes.slowest.list();
    for (Request request : kept) {
      rows.put(request, request.rows());
    }
  }

  void write(Tables out) {
    if (kept.isEmpty()) {
      return;
    }
    out.table(
        "requests",
        "recording",
        "request",
        "route",
        "status",
        "failed",
        "running",
        "entry_ns",
        "exit_ns",
        "detail");
    for (Request each : kept) {
      out.row(
          0,
          each.number,
          each.route(),
          each.status,
          each.failed,
          each.running,
          each.start - zero,
          each.end - zero,
          rows.get(each) == null ? "none" : each.partial ? "partial" : "whole");
    }
    segments(out);
    executions(out);
    for (ChangeTable table : RouteTables.ALL) {
      if (table != RouteTables.ENDINGS) {
        figures(out, table);
      }
    }
  }

  private void segments(Tables out) {
    out.table(
        "request_segments",
        "recording",
        "request",
        "thread_id",
        "thread_name",
        "start_ns",
        "end_ns",
        "queued_ns");
    for (Request request : kept) {
      for (Segment each : request.segments()) {
        if (!each.onCarrier && each.request == request) {
          out.row(
              0,
              request.number,
              each.threadId,
              each.threadName,
              each.start - zero,
              each.end - zero,
              each.queuedNanos < 0 ? null : each.queuedNanos);
        }
      }
    }
  }

  private void executions(Tables out) {
    out.table(
        "request_executions",
        "recording",
        "request",
        "thread_id",
        "statement",
        "start_ns",
        "end_ns");
    for (Request request : kept) {
      for (Execution each : request.executions()) {
        out.row(
            0, request.number, each.threadId, each.statement, each.start - zero, each.end - zero);
      }
    }
  }

  private void figures(Tables out, ChangeTable table) {
    String[] columns = table.columns.clone();
    columns[1] = "request";
    out.table(table.name.replace("route_", "request_"), columns);
    for (Request request : kept) {
      List<Totals.Row> own = rows.get(request);
      for (Totals.Row row : own == null ? new ArrayList<Totals.Row>() : own) {
        if (row.table == table) {
          out.row(row.values(request.number));
        }
      }
    }
  }
}
