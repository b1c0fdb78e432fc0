package wrench.agent.routes;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.EndedThreads;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.AtomicCounter;
import wrench.agent.hotspot.AtomicSlot;

/** One recording's requests, and all that was done for them by route. Nothing here takes a lock. */
public final class Routes {
  static final int MOST_ROUTES = 5000;

  /** Paths without a template may be anybody's invention, and must leave room for the others. */
  private static final int MOST_WITH_GUESSED = 500;

  private static final int MOST_STATEMENTS = 3000;

  /** Migrations at start-up must leave room for the statements of requests. */
  private static final int MOST_OUTSIDE_REQUESTS = 2000;

  private static final int MOST_POOLS = 200;
  private static final int PART_FOR_REQUESTS = 4;

  public final Recording recording;
  public final Totals totals;
  public final SlowestRequests slowest = new SlowestRequests();

  /** Each is its own key, and so stays until it ends. */
  final WeakTable<Request> open;

  final WalkAllowance walks;
  int usualRows;

  /** Whether a framework has named any HTTP request. */
  volatile boolean hasTemplates;

  private final MemoryBudget budget;
  private final Names routes;
  private final Names statements;
  private final Names pools;
  private final String[] buckets = new String[1024];
  private final AtomicCounter requests = new AtomicCounter();
  private final AtomicCounter requestBytes = new AtomicCounter();
  private final AtomicSlot<Timeline> timeline = new AtomicSlot<>();
  private volatile boolean incomplete;
  private volatile boolean crowded;

  Routes(Recording recording, double shareOfTime) {
    this.recording = recording;
    budget = recording.budget;
    totals = new Totals((int) Math.min(budget.limit >> 13, 1 << 16), false);
    open = new WeakTable<>(1 << 16);
    walks = new WalkAllowance(shareOfTime);
    routes = new Names(MOST_ROUTES, "[other routes]", budget);
    statements = new Names(MOST_STATEMENTS, "[other statements]", budget);
    pools = new Names(MOST_POOLS, EndedThreads.OTHERS, budget);
  }

  /** Two threads may each make one, and only one of those stays. */
  void chargeTables() {
    budget.charge(routes.bytes() + statements.bytes() + pools.bytes());
  }

  /** For an entry point, {@code httpMethod} is null and {@code target} is its method. */
  public Request begin(String httpMethod, String target) {
    Request request = new Request(this, requests.add(1), httpMethod, target);
    open.add(request, request);
    return request;
  }

  public List<Request> openRequests() {
    return open.values();
  }

  /** The thread is guarded, or does not run. */
  public Worker workerOf(ThreadState state) {
    if (state.serving == null) {
      state.serving = new Worker(this, state);
    }
    return (Worker) state.serving;
  }

  /** Returns the row, or null without room. The route is null outside any request. */
  Totals.Row add(
      ChangeTable table, String route, Object first, Object second, Object third, long[] gains) {
    Totals.Row row = totals.row(table, route, first, second, third, false);
    boolean hasStack = second instanceof Stack || third instanceof Stack;
    if (row == null && hasStack && !budget.allows(0, MemoryBudget.STACKS)) {
      second = withoutCallers(second);
      third = withoutCallers(third);
      row = totals.row(table, route, first, second, third, false);
    }
    if (row == null && budget.reserve(totals.bytesOfRow(table), MemoryBudget.METHODS)) {
      row = totals.row(table, route, first, second, third, true);
    }
    if (row == null) {
      lackedRoom();
    } else {
      row.add(gains);
    }
    return row;
  }

  public void lackedRoom() {
    incomplete = true;
  }

  /** A table of tasks or statements that wait was full, which no setting changes. */
  public void hadTooManyPending() {
    crowded = true;
  }

  public boolean wasCrowded() {
    return crowded;
  }

  public boolean isIncomplete() {
    return incomplete;
  }

  /** For a recording that has stopped: what is under way has its figures so far. */
  public void cutShort() {
    long now = recording.startedAt + recording.elapsedNanos();
    for (Worker worker : workers()) {
      worker.cutShort(now);
    }
    for (Request request : open.values()) {
      request.cutShort(Math.max(now, request.start));
    }
  }

  /** In the order in which a segment moves, so that one on its way is found in the next place. */
  List<Segment> segmentsOfKnownRequests() {
    List<Segment> segments = new ArrayList<>();
    for (Worker worker : workers()) {
      worker.addCurrentSegments(segments);
    }
    for (Request request : open.values()) {
      segments.addAll(request.segments());
    }
    for (Request request : slowest.list()) {
      segments.addAll(request.segments());
    }
    return segments;
  }

  private List<Worker> workers() {
    List<Worker> workers = new ArrayList<>();
    for (ThreadState state : recording.threads.list()) {
      if (state.serving != null) {
        workers.add((Worker) state.serving);
      }
    }
    return workers;
  }

  private Object withoutCallers(Object key) {
    return key instanceof Stack ? recording.stacks.overflow(((Stack) key).innermostMethod()) : key;
  }

  /** It is large, so a program without requests has none. */
  Timeline timeline() {
    if (timeline.get() == null) {
      int entries = (int) Math.min(budget.limit / 32 / Timeline.ENTRY_BYTES, 1 << 18);
      budget.charge(timeline.swap(null, new Timeline(entries)) ? timeline.get().bytes() : 0);
    }
    return timeline.get();
  }

  boolean hasRequests() {
    return requests.get() > 0;
  }

  String routeNamed(String name, boolean certain) {
    return routes.of(name, certain ? MOST_ROUTES : MOST_WITH_GUESSED);
  }

  String otherRoutes() {
    return routes.overflow;
  }

  /** Null unless a request has had it. */
  String knownRoute(String name) {
    String known = routes.of(name, 0);
    return known == routes.overflow ? null : known;
  }

  String statementNamed(String text, boolean ofRequest) {
    return statements.of(text, ofRequest ? MOST_STATEMENTS : MOST_OUTSIDE_REQUESTS);
  }

  String poolNamed(String threadName, boolean virtual) {
    return virtual ? "[virtual threads]" : pools.of(EndedThreads.pattern(threadName), MOST_POOLS);
  }

  /** A key must be text or a reference, so a bucket's is its number as text. */
  String bucketName(int bucket) {
    String name = buckets[bucket];
    return name != null ? name : (buckets[bucket] = Integer.toString(bucket).intern());
  }

  boolean reserveForRequest(Totals own, ChangeTable table) {
    boolean room = requestBytes.get() < budget.limit / PART_FOR_REQUESTS;
    if (room) {
      chargeForRequest(own, own.bytesOfRow(table));
    }
    return room;
  }

  /** Half of the room stays free for the requests that are under way. */
  boolean hasRoomToKeep() {
    return requestBytes.get() < budget.limit / PART_FOR_REQUESTS / 2;
  }

  void chargeForRequest(Totals own, int bytes) {
    if (own != null) {
      own.bytes.add(bytes);
      requestBytes.add(bytes);
    }
  }

  void releaseForRequest(Totals own) {
    long bytes = own.bytes.get();
    own.bytes.add(-bytes);
    requestBytes.add(-bytes);
  }

  /**
   * What requests hold of their own. It changes too often to be charged to the budget each time.
   */
  public long bytesOfRequests() {
    return requestBytes.get();
  }
}
