package wrench.agent.features.allocations;

import java.util.Map;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.StackTotal;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.features.Monitor;
import wrench.agent.output.Tables;

/** Writes the instances that the probes counted. */
final class AllocationTables implements Monitor {
  private static final ChangeTable SITES =
      new ChangeTable("allocation_sites", 3, "thread", "class_ref", "stack", "measured", "weight");
  private static final ChangeTable COUNTS =
      new ChangeTable("allocations", 2, "thread", "class_ref", "count");

  @Override
  public void writeTotals(Tables out) {
    // Threads go on meanwhile. The totals come last, so no part is more than its whole.
    allocationSites(out);
    allocations(out);
  }

  private void allocationSites(Tables out) {
    out.totals(SITES);
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal site : thread.log.allocationSites.list()) {
        if (site.count + site.weight > 0) {
          out.row(thread.log, site.type, site.stack, site.count, site.weight);
        }
      }
    }
  }

  private void allocations(Tables out) {
    out.totals(COUNTS);
    for (ThreadSnapshot thread : out.threads()) {
      for (Map.Entry<ClassInfo, Long> made : thread.allocations().entrySet()) {
        if (made.getValue() > 0) {
          out.row(thread.log, made.getKey(), made.getValue());
        }
      }
    }
  }
}
