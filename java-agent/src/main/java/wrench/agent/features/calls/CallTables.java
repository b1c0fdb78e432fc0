package wrench.agent.features.calls;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.core.Latency;
import wrench.agent.core.Ledger;
import wrench.agent.core.MethodCounts;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.MethodTiming;
import wrench.agent.core.ProbeCosts;
import wrench.agent.core.Recording;
import wrench.agent.core.Site;
import wrench.agent.core.SlowCall;
import wrench.agent.core.ThreadLog;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.features.Monitor;
import wrench.agent.output.Tables;

/** Writes the calls that the probes counted and timed. */
final class CallTables implements Monitor {
  private final Recording recording;

  CallTables(Recording recording) {
    this.recording = recording;
  }

  @Override
  public void write(Tables out) {
    slowCalls(out);
    latencies(out);
    probeCosts(out);
  }

  @Override
  public void writeTotals(Tables out) {
    // Threads go on meanwhile. The counts come last, so no part is more than its whole.
    sites(out);
    tallies(out);
  }

  private void tallies(Tables out) {
    out.totals(Ledger.TALLIES);
    for (ThreadSnapshot thread : out.threads()) {
      for (MethodCounts tally : thread.tallies()) {
        boolean timed = tally.measured > 0;
        if (tally.calls > 0) {
          out.row(
              thread.log,
              tally.method,
              tally.calls,
              Math.min(tally.thrown, tally.calls),
              tally.measured,
              timed ? tally.wallNanos : null,
              timed ? cpu(thread.log, tally.cpuNanos) : null);
        }
      }
    }
  }

  private void sites(Tables out) {
    out.totals(Ledger.SITES);
    for (ThreadSnapshot thread : out.threads()) {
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
              site.probeWallNanos,
              cpu(log, site.probeCpuNanos));
        }
      }
    }
  }

  private void slowCalls(Tables out) {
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
        "running",
        "route");
    for (MethodTiming timing : recording.timings()) {
      for (SlowCall call :
          timing.latency == null ? List.<SlowCall>of() : timing.latency.slowest()) {
        slowCall(out, call, false);
      }
    }
    for (ThreadSnapshot thread : out.threads()) {
      for (SlowCall call : thread.running) {
        slowCall(out, call, true);
      }
    }
  }

  private void slowCall(Tables out, SlowCall call, boolean running) {
    out.row(
        call.thread,
        call.stack.frame.method,
        call.stack,
        call.enteredAt - recording.startedAt,
        call.exitedAt - recording.startedAt,
        call.wallNanos,
        call.cpuNanos < 0 ? null : call.cpuNanos,
        call.thrown,
        running,
        call.request == null ? null : call.request.route());
  }

  private void latencies(Tables out) {
    Map<MethodInfo, List<SlowCall>> running = new IdentityHashMap<>();
    for (ThreadSnapshot thread : out.threads()) {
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

  private void probeCosts(Tables out) {
    long removed = 0;
    for (ThreadSnapshot thread : out.threads()) {
      removed += thread.log.probeNanos;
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
