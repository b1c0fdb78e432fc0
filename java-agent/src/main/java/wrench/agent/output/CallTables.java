package wrench.agent.output;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.monitors.Tables;
import wrench.agent.runtime.Amount;
import wrench.agent.runtime.ClassInfo;
import wrench.agent.runtime.Latency;
import wrench.agent.runtime.MethodInfo;
import wrench.agent.runtime.MethodTiming;
import wrench.agent.runtime.ProbeCosts;
import wrench.agent.runtime.Recording;
import wrench.agent.runtime.Site;
import wrench.agent.runtime.SlowCall;
import wrench.agent.runtime.Tally;
import wrench.agent.runtime.ThreadLog;
import wrench.agent.runtime.ThreadSnapshot;

/** Writes what the probes and the samples gathered. The caller holds the recording's lock. */
final class CallTables {
  private final Recording recording;
  private final Tables out;
  private final List<ThreadSnapshot> threads;

  CallTables(Recording recording, Tables out) {
    this.recording = recording;
    this.out = out;
    this.threads = recording.snapshot();
  }

  void write() {
    // Threads go on meanwhile. The counts of timed calls come last, so no part is more than its
    // whole.
    sites();
    samples();
    slowCalls();
    latencies();
    allocationSites();
    tallies();
    allocations();
    probeCosts();
  }

  private void tallies() {
    out.table(
        "tallies",
        "thread",
        "method",
        "calls",
        "thrown",
        "measured",
        "wall_ns",
        "cpu_ns",
        "probe_ns");
    for (ThreadSnapshot thread : threads) {
      for (Tally tally : thread.tallies()) {
        boolean timed = tally.measured > 0;
        if (tally.calls > 0) {
          out.row(
              thread.log,
              tally.method,
              tally.calls,
              Math.min(tally.thrown, tally.calls),
              tally.measured,
              timed ? tally.wallNanos : null,
              timed ? cpu(thread.log, tally.cpuNanos) : null,
              tally.probeNanos);
        }
      }
    }
  }

  private void sites() {
    out.table(
        "sites",
        "thread",
        "method",
        "stack",
        "measured",
        "wall_ns",
        "cpu_ns",
        "own_wall_ns",
        "own_cpu_ns",
        "shared_wall_ns",
        "shared_cpu_ns",
        "walks",
        "weight",
        "weighted_wall_ns",
        "weighted_cpu_ns");
    for (ThreadSnapshot thread : threads) {
      ThreadLog log = thread.log;
      for (Site site : thread.sites()) {
        if (site.measured + site.walks > 0) {
          out.row(
              log,
              site.stack.frame.method,
              site.stack,
              site.measured,
              site.wallNanos,
              cpu(log, site.cpuNanos),
              site.ownWallNanos,
              cpu(log, site.ownCpuNanos),
              site.sharedWallNanos,
              cpu(log, site.sharedCpuNanos),
              site.walks,
              site.weight,
              site.weightedWallNanos,
              cpu(log, site.weightedCpuNanos));
        }
      }
    }
  }

  private void samples() {
    out.table(
        "samples", "thread", "stack", "count", "wall_ns", "cpu_ns", "unbiased_ns", "probe_ns");
    for (ThreadSnapshot thread : threads) {
      for (Amount sample : thread.log.samples.list()) {
        out.row(
            thread.log,
            sample.stack,
            sample.count,
            sample.weight,
            cpu(thread.log, sample.cpuNanos),
            sample.unbiasedNanos,
            sample.probeNanos);
      }
    }
    out.table("allocation_samples", "thread", "class_ref", "stack", "count", "bytes");
    for (ThreadSnapshot thread : threads) {
      for (Amount sample : thread.log.allocationSamples.list()) {
        out.row(thread.log, sample.type, sample.stack, sample.count, sample.weight);
      }
    }
  }

  private void slowCalls() {
    out.table(
        "slow_calls",
        "thread",
        "method",
        "stack",
        "entry_ns",
        "exit_ns",
        "wall_ns",
        "cpu_ns",
        "thrown",
        "running");
    for (MethodTiming timing : recording.timings()) {
      for (SlowCall call :
          timing.latency == null ? List.<SlowCall>of() : timing.latency.slowest()) {
        slowCall(call, false);
      }
    }
    for (ThreadSnapshot thread : threads) {
      for (SlowCall call : thread.running) {
        slowCall(call, true);
      }
    }
  }

  private void slowCall(SlowCall call, boolean running) {
    out.row(
        call.thread,
        call.stack.frame.method,
        call.stack,
        call.enteredAt - recording.startedAt,
        call.exitedAt - recording.startedAt,
        call.wallNanos,
        ProfileText.known(call.cpuNanos),
        call.thrown,
        running);
  }

  private void latencies() {
    Map<MethodInfo, List<SlowCall>> running = new IdentityHashMap<>();
    for (ThreadSnapshot thread : threads) {
      for (SlowCall call : thread.running) {
        running.putIfAbsent(call.stack.frame.method, new ArrayList<>());
        running.get(call.stack.frame.method).add(call);
      }
    }
    out.table("latencies", "recording", "method", "timed", "max_ns", "buckets");
    for (MethodTiming timing : recording.timings()) {
      Latency latency =
          Latency.with(timing.latency, running.getOrDefault(timing.method, List.of()));
      if (latency != null && !latency.slowest().isEmpty()) {
        out.row(
            0,
            timing.method,
            latency.timed.get(),
            latency.slowest().get(0).wallNanos,
            latency.buckets());
      }
    }
  }

  private void allocationSites() {
    out.table("allocation_sites", "thread", "class_ref", "stack", "measured", "weight");
    for (ThreadSnapshot thread : threads) {
      for (Amount site : thread.log.allocationSites.list()) {
        if (site.count + site.weight > 0) {
          out.row(thread.log, site.type, site.stack, site.count, site.weight);
        }
      }
    }
  }

  private void allocations() {
    out.table("allocations", "thread", "class_ref", "count");
    for (ThreadSnapshot thread : threads) {
      for (Map.Entry<ClassInfo, Long> made : thread.allocations().entrySet()) {
        if (made.getValue() > 0) {
          out.row(thread.log, made.getKey(), made.getValue());
        }
      }
    }
  }

  private void probeCosts() {
    long removed = 0;
    for (ThreadSnapshot thread : threads) {
      removed += thread.log.removedNanos;
    }
    long timed = ProbeCosts.timedCallNanos;
    long counted = ProbeCosts.countedCallPicos;
    Map<String, Object> costs = new LinkedHashMap<>();
    costs.put("timed_call_ns", timed == 0 ? null : timed);
    costs.put("counted_call_ns", counted == 0 ? null : counted / 1000.0);
    costs.put("removed_ns", removed);
    out.describe("probes", costs);
  }

  private static Long cpu(ThreadLog log, long nanos) {
    return log.hasCpu ? nanos : null;
  }
}
