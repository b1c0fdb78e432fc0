package wrench.agent.features.locks;

import java.util.List;
import wrench.agent.core.Recording;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.output.Tables;

/** Runs the lock probes for one window, and writes what they gathered. */
public final class LockTraceMonitor implements Monitor {
  private static final long PERIOD_NANOS = 20 * Pace.MILLI;

  private final Recording recording;
  private final LockTrace trace;
  private List<LockUse> usesAtStop;

  public LockTraceMonitor(Recording recording) {
    this.recording = recording;
    trace = new LockTrace(recording);
  }

  @Override
  public void start() {
    LockTracer.activate(trace);
  }

  @Override
  public synchronized long poll(long now) {
    trace.tidy();
    return Math.max(PERIOD_NANOS, 20 * (System.nanoTime() - now));
  }

  @Override
  public synchronized void stop() {
    LockTracer.activate(null);
    usesAtStop = trace.uses(recording.startedAt + recording.elapsedNanos());
    trace.forgetThreads();
  }

  @Override
  public synchronized void write(Tables tables) {
    trace.reportLimits();
    tables.table(
        "lock_uses",
        "recording",
        "thread_name",
        "members",
        "method",
        "lock",
        "form",
        "object",
        "stack",
        "first_ns",
        "last_ns",
        "acquired",
        "contended",
        "wait_ns",
        "held_ns",
        "waits",
        "waited_ns",
        "wakeups",
        "wasted_wakeups",
        "notifies",
        "notify_alls");
    for (LockUse use : usesAtStop == null ? trace.uses(System.nanoTime()) : usesAtStop) {
      tables.row(
          0,
          use.threadName,
          use.members,
          use.site.method,
          use.site.lock,
          use.site.form.label,
          use.object > 0 ? use.object : null,
          use.stack,
          sinceStart(use.first),
          sinceStart(use.last),
          use.acquired,
          use.contended,
          use.waitNanos,
          use.holdsUnknown ? null : use.heldNanos,
          use.waits,
          use.waitedNanos,
          use.wakeups,
          use.wastedWakeups,
          use.notifies,
          use.notifyAlls);
    }
    tables.table(
        "lock_evidence",
        "recording",
        "act",
        "object",
        "lock",
        "label",
        "thread_id",
        "thread_name",
        "held",
        "held_locks",
        "stack",
        "outer",
        "outer_stack");
    for (LockObject object : trace.objects.all()) {
      for (Evidence each : object.telling()) {
        tables.row(
            0,
            each.act.label,
            object.id,
            object.lock,
            object.label,
            each.threadId,
            each.threadName,
            each.held(),
            each.heldLocks,
            each.stack,
            each.outer == null ? null : each.outer.id,
            each.outerStack);
      }
    }
  }

  private long sinceStart(long nanoTime) {
    return Math.max(nanoTime - recording.startedAt, 0);
  }
}
