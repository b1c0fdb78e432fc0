package wrench.agent.features.allocations;

import wrench.agent.core.ArrayCount;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.StackTotal;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.features.Monitor;
import wrench.agent.output.Tables;

/** Writes the arrays that the probes counted. */
final class ArrayTables implements Monitor {
  private static final ChangeTable SITES =
      new ChangeTable("array_sites", 3, "thread", "class_ref", "stack", "count", "bytes");
  private static final ChangeTable COUNTS =
      new ChangeTable("arrays", 3, "thread", "class_ref", "stack", "count", "bytes");

  @Override
  public void write(Tables out) {
    out.describe("counts_arrays", true);
  }

  @Override
  public void writeTotals(Tables out) {
    // Threads go on meanwhile. The totals come last, so no part is more than its whole.
    out.totals(SITES);
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal site : thread.log.arraySites.list()) {
        out.row(thread.log, site.type, site.stack, site.count, site.weight);
      }
    }
    out.totals(COUNTS);
    for (ThreadSnapshot thread : out.threads()) {
      for (ArrayCount made : thread.log.arrays.list()) {
        out.row(thread.log, made.type, made.line, made.cell.count, made.cell.bytes);
      }
    }
  }
}
