package wrench.agent.routes;

import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.Ledger;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Serving;
import wrench.agent.core.Stack;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.AtomicSlot;
import wrench.agent.hotspot.Carriers;
import wrench.agent.hotspot.ThreadMeters;

/**
 * One thread's side of requests. At each change of scope, what the thread has counted and spent
 * since the last goes to the request that it served. Only that thread, or its carrier, calls it.
 */
public final class Worker implements Serving {
  public final Routes routes;
  public final Ledger ledger;
  public final ThreadState state;

  /** The depth of calls in which a pool starts threads or submits tasks for its own sake. */
  public int inPool;

  /** Whether a JDBC call is open, so that those of the wrapped objects are not counted. */
  public boolean inJdbc;

  String name;
  String pool;

  private final boolean virtual;
  private final long[] clocks = new long[RouteTables.THREADS.figures()];

  /** Whoever takes it out closes it: the thread, or the end of the recording. */
  private final AtomicSlot<Segment> segment = new AtomicSlot<>();

  private Scope scope;
  private volatile Segment onCarrier;

  // The thread whose meters run for this one, their readings at its start, and the sums before it.
  private long meteredId;
  private long cpuAtStart;
  private long bytesAtStart;
  private long ownBytesAtStart;
  private long cpu;
  private long bytes;
  private boolean unmetered;

  Worker(Routes routes, ThreadState state) {
    this.routes = routes;
    this.state = state;
    ledger = new Ledger(state);
    virtual = state.log.virtual;
  }

  /** Null outside any. */
  public Scope scope() {
    return scope;
  }

  @Override
  public Request request() {
    return scope == null ? null : scope.request;
  }

  @Override
  public Stack origin() {
    return scope == null ? null : scope.origin;
  }

  /** For a request that begins, or that its server comes back to. */
  public Scope enter(Request request) {
    return switchTo(new Scope(request, null, null, scope), 0);
  }

  public Scope enter(Handoff handoff, Object task, Scope outer) {
    return switchTo(new Scope(handoff.request, handoff.origin, task, outer), handoff.dueAt);
  }

  /** The scope is changed first, so that no fault can leave a request on the thread. */
  public Scope switchTo(Scope next, long dueAt) {
    scope = next;
    boolean serves = next != null && next.request != null;
    if (!serves && segment.get() == null) {
      return next;
    }
    ledger.pause();
    try {
      if (!close(System.nanoTime(), false)) {
        ledger.take(null, false);
      }
      if (serves) {
        open(next, dueAt);
      }
    } finally {
      ledger.resume();
    }
    return next;
  }

  /** What another thread needs to go on with the current request. Null outside any. */
  public Handoff handOff(long dueAt) {
    Request request = request();
    if (request == null) {
      return null;
    }
    Stack origin = scope.origin;
    long now = System.nanoTime();
    if (routes.walks.allows(now)) {
      origin = routes.recording.stacks.originAt(ledger.walk(), origin);
      long after = System.nanoTime();
      routes.walks.charge(after - now, after);
      dueAt += dueAt == 0 ? 0 : after - now;
    }
    return new Handoff(request, origin, dueAt);
  }

  /** A statement that ran between two readings of the nano clock. */
  public void addStatement(String text, long start, long end, long batched, boolean failed) {
    Request request = request();
    String statement = routes.statementNamed(text, request != null);
    boolean first = request != null && request.isFirstRunOf(statement);
    long[] figures = {1, end - start, failed ? 1 : 0, batched, first ? 1 : 0};
    add(RouteTables.STATEMENTS, statement, null, figures);
    if (request != null) {
      request.addExecution(statement, state.id, start, end);
    }
    if (routes.walks.isDue(statement, request)) {
      add(RouteTables.STATEMENT_SITES, statement, ledger.walk(), new long[] {1});
    }
  }

  /** {@code kind} is a constant. A long wait has its stack, whose walk is short beside it. */
  public void addWait(String kind, long nanos) {
    boolean isLong = nanos >= RouteTables.LONG_WAIT_NANOS;
    add(
        RouteTables.WAITS,
        kind,
        isLong ? ledger.walk() : null,
        new long[] {1, nanos, isLong ? 1 : 0});
  }

  private void add(ChangeTable table, String name, Stack stack, long[] figures) {
    if (request() == null) {
      routes.add(table, null, name, stack, null, figures);
    } else {
      request().add(table, name, stack, null, figures);
    }
  }

  /** A carrier is about to run this virtual thread. */
  public void mounted(long carrierId) {
    if (segment.get() != null && onCarrier == null) {
      startMeters(carrierId);
    }
  }

  public void unmounted() {
    if (segment.get() != null && onCarrier != null) {
      stopMeters(System.nanoTime());
    }
  }

  /** For another thread to ask. */
  Request current() {
    Segment open = segment.get();
    return open == null ? null : open.request;
  }

  void cutShort(long now) {
    close(now, true);
  }

  void addCurrentSegments(List<Segment> to) {
    for (Segment each : new Segment[] {segment.get(), onCarrier}) {
      if (each != null) {
        to.add(each);
      }
    }
  }

  private void open(Scope next, long dueAt) {
    if (pool == null) {
      name = ThreadSnapshot.nameOf(state.thread);
      pool = routes.poolNamed(name, virtual);
    }
    long now = System.nanoTime();
    cpu = bytes = 0;
    unmetered = false;
    segment.swap(
        null, new Segment(next, this, state.id, now, dueAt == 0 ? -1 : Math.max(now - dueAt, 0)));
    if (!virtual) {
      startMeters(state.id);
    } else if (Thread.currentThread() == state.thread) {
      startMeters(Carriers.idOfCarrier(state.thread));
    }
  }

  private void startMeters(long threadId) {
    if (virtual && threadId != 0) {
      onCarrier = new Segment(scope, this, threadId, System.nanoTime(), -1);
    }
    meteredId = threadId;
    ownBytesAtStart = ledger.ownBytes();
    bytesAtStart = readBytes();
    cpuAtStart = readCpu();
  }

  private void stopMeters(long now) {
    long cpuNow = readCpu();
    long bytesNow = readBytes();
    unmetered |= cpuNow < 0 || cpuAtStart < 0 || bytesNow < 0 || bytesAtStart < 0;
    cpu += unmetered ? 0 : cpuNow - cpuAtStart;
    long own = ledger.ownBytes() - ownBytesAtStart;
    bytes += unmetered ? 0 : Math.max(bytesNow - bytesAtStart - own, 0);
    meteredId = 0;
    Segment carried = onCarrier;
    if (carried != null) {
      carried.end = now;
      carried.request.addSegment(carried);
      onCarrier = null;
    }
  }

  private long readCpu() {
    if (!virtual && Thread.currentThread() == state.thread) {
      return ThreadMeters.ownCpuNanos();
    }
    return meteredId == 0 ? -1 : ThreadMeters.cpuNanos(meteredId);
  }

  private long readBytes() {
    return meteredId == 0 ? -1 : ThreadMeters.allocatedBytes(meteredId);
  }

  private boolean close(long now, boolean cutShort) {
    Segment ending = segment.get();
    if (ending == null || !segment.swap(ending, null)) {
      return false;
    }
    if (!virtual || meteredId != 0) {
      stopMeters(now);
    }
    long wall = Math.max(now - ending.start, 0);
    ending.end = ending.start + wall;
    ending.request.addSegment(ending);
    clocks[0] = wall;
    clocks[1] = Math.min(cpu, wall);
    clocks[2] = bytes;
    clocks[3] = unmetered ? 1 : 0;
    clocks[4] = ending.queuedNanos < 0 ? 0 : 1;
    clocks[5] = Math.max(ending.queuedNanos, 0);
    clocks[6] = ending.queuedNanos >= RouteTables.LONG_WAIT_NANOS ? 1 : 0;
    ending.request.add(RouteTables.THREADS, pool, null, null, clocks);
    ledger.take(new Booking(ending.request, pool), cutShort);
    return true;
  }

  private static final class Booking implements Ledger.Gains {
    private final Request request;
    private final String pool;

    Booking(Request request, String pool) {
      this.request = request;
      this.pool = pool;
    }

    @Override
    public void calls(MethodInfo method, long[] figures) {
      request.add(RouteTables.TALLIES, pool, method, null, figures);
    }

    @Override
    public void site(Stack stack, long[] figures) {
      request.add(RouteTables.SITES, pool, stack, null, figures);
    }

    @Override
    public void arrays(ClassInfo type, Stack line, long[] figures) {
      request.add(RouteTables.ARRAYS, pool, type, line, figures);
    }

    @Override
    public void arraySite(ClassInfo type, Stack stack, long[] figures) {
      request.add(RouteTables.ARRAY_SITES, pool, type, stack, figures);
    }

    @Override
    public void threadStarts(ClassInfo type, Stack stack, long[] figures) {
      request.add(RouteTables.THREAD_STARTS, pool, type, stack, figures);
    }

    @Override
    public void instances(ClassInfo type, Stack stack, long[] figures) {
      request.add(
          stack == null ? RouteTables.ALLOCATIONS : RouteTables.ALLOCATION_SITES,
          pool,
          type,
          stack,
          figures);
    }
  }
}
