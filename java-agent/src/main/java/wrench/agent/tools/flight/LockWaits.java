package wrench.agent.tools.flight;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import wrench.agent.features.locks.WaitKind;
import wrench.agent.tools.flight.StackTable.Code;
import wrench.agent.tools.flight.ThreadTable.Meter;
import wrench.agent.tools.flight.ThreadTable.Row;

/** Makes the tables of locks from the waits that the recorder timed. */
final class LockWaits {
  private static final String ENTER = "jdk.JavaMonitorEnter";
  private static final String PARK = "jdk.ThreadPark";
  private static final String SLEEP = "jdk.ThreadSleep";
  private static final int MOST_BLOCKS = 10_000;

  private final Intervals intervals;
  private final Settings settings;
  private final ThreadTable threads;
  private final StackTable stacks;
  private final Map<List<Object>, WaitKind> kinds = new HashMap<>();
  private final Map<List<Object>, Total> totals = new LinkedHashMap<>();
  private final PriorityQueue<Block> longest =
      new PriorityQueue<>(Comparator.comparingLong(block -> block.nanos));
  private long leftOut;

  /** A thread's waits for one class of lock at one stack. */
  private static final class Total {
    Row thread;
    WaitKind waiting;
    Integer stack;
    long first = Long.MAX_VALUE;
    long last;
    long count;
    long nanos;
  }

  private static final class Block {
    Total place;
    long from;
    long nanos;
    Long ownerId;
    String ownerName;
  }

  LockWaits(Intervals intervals, Settings settings, ThreadTable threads, StackTable stacks) {
    this.intervals = intervals;
    this.settings = settings;
    this.threads = threads;
    this.stacks = stacks;
  }

  void add(RecordedEvent event) {
    Row thread = threads.of(event.getThread());
    if (thread == null) {
      return;
    }
    String type = event.getEventType().getName();
    boolean entering = type.equals(ENTER);
    long from = intervals.startOf(event);
    long to = intervals.endOf(event);
    thread.add(intervals.at(from), entering ? Meter.BLOCKED_COUNT : Meter.WAITED_COUNT, 1);
    intervals.divide(
        from, to, (at, nanos) -> thread.add(at, entering ? Meter.BLOCKED : Meter.WAITED, nanos));
    String field = type.equals(PARK) ? "parkedClass" : "monitorClass";
    RecordedClass lock = type.equals(SLEEP) ? null : event.getClass(field);
    int stack = stacks.of(event.getStackTrace());
    WaitKind waiting = lock == null ? null : classify(entering, lock.getName(), stack);
    if (waiting == null || waiting.kind == null) {
      return;
    }
    Total total = totals.computeIfAbsent(List.of(thread, waiting), absent -> new Total());
    total.thread = thread;
    total.waiting = waiting;
    total.stack = stack == StackTable.NONE ? null : Integer.valueOf(stack);
    total.first = Math.min(total.first, from);
    total.last = Math.max(total.last, to);
    total.count++;
    total.nanos += to - from;
    if (!waiting.kind.equals(WaitKind.IDLE)) {
      keep(total, from, to, entering ? event.getThread("previousOwner") : null);
    }
  }

  void write(TableWriter out) {
    if (totals.isEmpty() && !settings.wasEnabled(ENTER) && !settings.wasEnabled(PARK)) {
      return;
    }
    threads.known.addAll(List.of(Meter.BLOCKED_COUNT, Meter.BLOCKED));
    if (!settings.isAsyncProfiler()) { // it times only the waits for locks
      threads.known.addAll(List.of(Meter.WAITED_COUNT, Meter.WAITED));
    }
    long threshold =
        Math.max(settings.nanos(ENTER, "threshold", 0), settings.nanos(PARK, "threshold", 0));
    out.table(
        "lock_watch", "recording period_ns timed_from_ns threshold_ns left_out virtual_threads");
    out.row(
        0,
        0,
        0,
        settings.number("lock", threshold),
        leftOut,
        threads.sawVirtualThreads() ? null : Integer.valueOf(0));
    out.table(
        "lock_waits",
        "recording thread_name kind lock stack first_ns last_ns timed timed_ns virtual");
    for (Total total : totals.values()) {
      out.row(
          0,
          total.thread.name,
          total.waiting.kind,
          total.waiting.lock,
          total.stack,
          total.first,
          total.last,
          total.count,
          total.nanos,
          total.thread.isVirtual());
    }
    out.table(
        "blocks",
        "recording time_ns wait_ns thread_id thread_name kind lock owner_id owner_name stack timed");
    for (Block block : longest) {
      Total place = block.place;
      out.row(
          0,
          block.from,
          block.nanos,
          place.thread.isVirtual() ? null : Long.valueOf(place.thread.id),
          place.thread.name,
          place.waiting.kind,
          place.waiting.lock,
          block.ownerId,
          block.ownerName,
          place.stack,
          true);
    }
  }

  private void keep(Total place, long from, long to, RecordedThread owner) {
    Block block = new Block();
    block.place = place;
    block.from = from;
    block.nanos = to - from;
    if (owner != null && owner.getJavaName() != null) {
      block.ownerId = owner.getJavaThreadId();
      block.ownerName = owner.getJavaName();
    }
    longest.add(block);
    if (longest.size() > MOST_BLOCKS) {
      longest.remove();
      leftOut++;
    }
  }

  private WaitKind classify(boolean entering, String lock, int stack) {
    return kinds.computeIfAbsent(
        List.of(entering, lock, stack),
        absent -> {
          Frames frames = new Frames(stacks.codesOf(stack));
          return entering ? WaitKind.toEnter(lock, frames) : WaitKind.on(lock, false, frames);
        });
  }

  private static final class Frames implements WaitKind.Frames {
    private final List<Code> codes;

    Frames(List<Code> codes) {
      this.codes = codes;
    }

    @Override
    public int size() {
      return codes.size();
    }

    @Override
    public String className(int frame) {
      return codes.get(frame).className;
    }

    @Override
    public String methodName(int frame) {
      return codes.get(frame).name;
    }
  }
}
