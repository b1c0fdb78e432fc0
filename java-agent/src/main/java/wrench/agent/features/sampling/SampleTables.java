package wrench.agent.features.sampling;

import wrench.agent.core.StackTotal;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.features.Monitor;
import wrench.agent.output.Tables;

/** Writes the samples. */
final class SampleTables implements Monitor {
  @Override
  public void write(Tables out) {
    out.table(
        "samples", "thread", "stack", "count", "wall_ns", "cpu_ns", "unbiased_ns", "probe_ns");
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal sample : thread.log.samples.list()) {
        out.row(
            thread.log,
            sample.stack,
            sample.count,
            sample.weight,
            thread.log.hasCpu ? sample.cpuNanos : null,
            sample.unbiasedNanos,
            sample.probeNanos);
      }
    }
    out.table("allocation_samples", "thread", "class_ref", "stack", "count", "bytes");
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal sample : thread.log.allocationSamples.list()) {
        out.row(thread.log, sample.type, sample.stack, sample.count, sample.weight);
      }
    }
  }
}
