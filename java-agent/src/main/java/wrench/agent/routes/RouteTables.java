package wrench.agent.routes;

import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.Ledger;

/**
 * The tables of what was done for a route. Each row is named by its route and up to three more
 * keys. A kept request has the same tables, with {@code request} in place of {@code route}.
 */
public final class RouteTables {
  public static final ChangeTable ENDINGS =
      table("endings", 1, "bucket", "requests", "failed", "running", "wall_ns");
  public static final ChangeTable THREADS =
      table(
          "threads",
          1,
          "pool",
          "wall_ns",
          "cpu_ns",
          "allocated_bytes",
          "unmetered",
          "tasks",
          "queued_ns",
          "long_waits");
  public static final ChangeTable TALLIES =
      Ledger.TALLIES.keyedBy("route_tallies", "recording", "route", "pool", "method");
  public static final ChangeTable SITES =
      Ledger.SITES.keyedBy("route_sites", "recording", "route", "pool", "stack");
  public static final ChangeTable ALLOCATIONS =
      table("allocations", 2, "pool", "class_ref", "count");
  public static final ChangeTable ALLOCATION_SITES =
      table("allocation_sites", 3, "pool", "class_ref", "stack", "measured", "weight");
  public static final ChangeTable ARRAYS =
      table("arrays", 3, "pool", "class_ref", "stack", "count", "bytes");
  public static final ChangeTable ARRAY_SITES =
      table("array_sites", 3, "pool", "class_ref", "stack", "count", "bytes");
  public static final ChangeTable THREAD_STARTS =
      table("thread_starts", 3, "pool", "class_ref", "stack", "count");
  public static final ChangeTable SAMPLES =
      table("samples", 2, "pool", "stack", "count", "cpu_ns", "running_ns", "waiting_ns");
  public static final ChangeTable ALLOCATION_SAMPLES =
      table("allocation_samples", 3, "pool", "class_ref", "stack", "count", "bytes");
  public static final ChangeTable STATEMENTS =
      table("statements", 1, "statement", "count", "wall_ns", "failed", "batched", "requests");
  public static final ChangeTable STATEMENT_SITES =
      table("statement_sites", 2, "statement", "stack", "walks");
  public static final ChangeTable WAITS =
      table("waits", 2, "kind", "stack", "count", "wall_ns", "long_waits");

  public static final List<ChangeTable> ALL =
      List.of(
          THREADS,
          SITES,
          TALLIES,
          ALLOCATION_SITES,
          ALLOCATIONS,
          ARRAY_SITES,
          ARRAYS,
          THREAD_STARTS,
          SAMPLES,
          ALLOCATION_SAMPLES,
          STATEMENT_SITES,
          STATEMENTS,
          WAITS,
          ENDINGS);

  /** A wait at least this long is more than the hand-over itself. */
  public static final long LONG_WAIT_NANOS = 1_000_000;

  private RouteTables() {}

  /** Samples come late, and go into the intervals by their own moments. */
  public static boolean holdsSamples(ChangeTable table) {
    return table == SAMPLES || table == ALLOCATION_SAMPLES;
  }

  private static ChangeTable table(String name, int keys, String... own) {
    String[] columns = new String[2 + own.length];
    columns[0] = "recording";
    columns[1] = "route";
    System.arraycopy(own, 0, columns, 2, own.length);
    return new ChangeTable("route_" + name, 2 + keys, columns);
  }
}
