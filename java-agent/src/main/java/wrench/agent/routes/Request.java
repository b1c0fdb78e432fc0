package wrench.agent.routes;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.Latency;
import wrench.agent.core.Serving;
import wrench.agent.hotspot.AtomicCounter;
import wrench.agent.hotspot.AtomicSlot;

/**
 * One request. Its route is known only once a framework has matched it, so its figures gather here
 * until it is <em>settled</em>: it has ended or grown old. The slowest keep theirs afterwards.
 */
public final class Request implements Serving.Work {
  /** Of segments, and of statements. */
  private static final int MOST_ON_TIMELINE = 500;

  private static final int MOST_FIGURES = 11;
  private static final Totals DROPPED = new Totals(0, true);

  public final long number;
  public final long start;

  /** Null for a call of an entry point. */
  public final String httpMethod;

  public volatile long end;
  public volatile Integer status;
  public volatile boolean failed;
  public volatile boolean running = true;

  /** The server goes on with it after the call in which it began. */
  public volatile boolean asynchronous;

  /** Its timeline lacks segments or statements. */
  public volatile boolean partial;

  private final Routes routes;
  private final AtomicSlot<String> route = new AtomicSlot<>();
  private final AtomicSlot<Totals> own = new AtomicSlot<>();
  private final AtomicSlot<Segment> unlogged = new AtomicSlot<>();
  private final AtomicSlot<Segment> logged = new AtomicSlot<>();
  private final AtomicSlot<Execution> executions = new AtomicSlot<>();
  private final AtomicSlot<Execution> distinct = new AtomicSlot<>();
  private final AtomicCounter segments = new AtomicCounter();
  private final AtomicCounter endings = new AtomicCounter();
  private volatile String target;
  private volatile String template;
  private volatile String mount;
  private volatile boolean named;

  Request(Routes routes, long number, String httpMethod, String target) {
    this.routes = routes;
    this.number = number;
    this.httpMethod = httpMethod;
    this.target = target;
    start = System.nanoTime();
  }

  @Override
  public String route() {
    return route.get();
  }

  public boolean isOf(Routes recorded) {
    return routes == recorded;
  }

  public boolean hasEnded() {
    return endings.get() > 0;
  }

  /** A route's template, or an entry point's method. After a {@code last} one, no other counts. */
  public void name(String name, boolean last) {
    if (!named && name != null) {
      if (name.endsWith("/*") && name.indexOf('{') >= 0) {
        mount = name.substring(0, name.length() - 2);
      }
      template = name;
      if (httpMethod != null && !routes.hasTemplates) {
        routes.hasTemplates = true;
      }
      named = last;
    }
  }

  /** A JAX-RS locator has matched its part of the path, and the rest is for a later method. */
  public void locate(String part) {
    if (!named) {
      mount = mount == null ? part : mount + part;
      name(mount + "/*", false);
    }
  }

  public boolean isNamed() {
    return named;
  }

  /** Equal for the requests of one route, as far as that is known by now. */
  public int routeHash() {
    String settled = route.get();
    String known = template;
    return known != null ? known.hashCode() : (settled != null ? settled : nameNow()).hashCode();
  }

  /** Only the first call counts. {@code code} is null if there was no response. */
  public void end(Integer code, boolean thrown) {
    if (endings.add(1) == 1) {
      status = code;
      failed |= thrown || (code != null && code >= 500);
      running = false;
      close(System.nanoTime());
    }
  }

  /** The recording ends first. */
  void cutShort(long now) {
    if (endings.add(1) == 1) {
      close(now);
    }
  }

  private void close(long now) {
    end = now;
    try {
      settle();
      long[] figures = {1, failed ? 1 : 0, running ? 1 : 0, now - start};
      String bucket = routes.bucketName(Latency.bucket(now - start));
      routes.add(RouteTables.ENDINGS, route.get(), bucket, null, null, figures);
      if (!routes.slowest.keep(this) || !routes.hasRoomToKeep()) {
        dropDetail();
      }
    } finally {
      routes.open.take(this);
    }
  }

  /** Fixes the route, and gives it all that it has not got yet. */
  public void settle() {
    if (route.get() == null) {
      route.swap(null, routes.routeNamed(nameNow(), template != null || httpMethod == null));
      target = "";
    }
    handOn(own.get());
    for (Segment segment = pop(); segment != null; segment = pop()) {
      routes.timeline().add(segment, route.get());
      if (own.get() != DROPPED && segment.number <= MOST_ON_TIMELINE) {
        push(logged, segment);
      }
    }
  }

  /**
   * Its route, or the name that it would get now. Null if that is a path which a template is likely
   * to replace, and which may hold what the template hides.
   */
  public String routeSoFar() {
    String name = nameNow();
    String settled = route.get();
    if (settled != null) {
      return settled;
    }
    boolean certain = template != null || httpMethod == null;
    return certain || !routes.hasTemplates
        ? routes.routeNamed(name, certain)
        : routes.knownRoute(name);
  }

  /** It is not among the slowest, or there is no room. Its route gets its figures all the same. */
  void dropDetail() {
    Totals totals;
    do {
      totals = own.get();
    } while (!own.swap(totals, DROPPED));
    release(totals);
    logged.swap(logged.get(), null);
    executions.swap(executions.get(), null);
  }

  public void add(ChangeTable table, Object first, Object second, Object third, long[] gains) {
    if (own.get() == null) {
      own.swap(null, new Totals(routes.usualRows, true));
    }
    Totals totals = own.get();
    Totals.Row row =
        totals == DROPPED ? null : totals.row(table, null, first, second, third, false);
    if (row == null && totals != DROPPED) {
      if (routes.reserveForRequest(totals, table)) {
        row = totals.row(table, null, first, second, third, true);
      } else {
        if (routeSoFar() == null) {
          route.swap(null, routes.otherRoutes());
        }
        settle();
        dropDetail();
      }
    }
    if (row == null) {
      routes.add(table, route.get(), first, second, third, gains);
      return;
    }
    row.add(gains);
    if (own.get() == DROPPED) {
      release(totals);
    } else if (route.get() != null) {
      handOn(row, new long[MOST_FIGURES]);
    }
  }

  /** For the request's own tree alone. */
  void addSample(ChangeTable table, Object first, Object second, Object third, long[] gains) {
    own.swap(null, new Totals(routes.usualRows, true));
    Totals totals = own.get();
    if (totals != DROPPED
        && (totals.row(table, null, first, second, third, false) != null
            || routes.reserveForRequest(totals, table))) {
      totals.row(table, null, first, second, third, true).add(gains);
      if (own.get() == DROPPED) {
        release(totals);
      }
    }
  }

  void addSegment(Segment segment) {
    segment.number = segments.add(1);
    boolean tooMany = segment.number > MOST_ON_TIMELINE;
    partial |= tooMany;
    if (tooMany && routeSoFar() == null) {
      return; // as in a long upload: its samples get no route, but its template can still come
    }
    push(unlogged, segment);
    if (tooMany || route.get() != null) {
      settle();
    }
  }

  /** Says whether the request has not run the statement before. */
  public boolean isFirstRunOf(String statement) {
    while (true) {
      Execution head = distinct.get();
      for (Execution each = head; each != null; each = each.earlier) {
        if (each.statement == statement) {
          return false;
        }
      }
      Execution first = new Execution(statement, 0, 0, 0);
      first.earlier = head;
      if (distinct.swap(head, first)) {
        return true;
      }
    }
  }

  public void addExecution(String statement, long threadId, long start, long end) {
    Execution execution = new Execution(statement, threadId, start, end);
    while (own.get() != DROPPED) {
      execution.earlier = executions.get();
      execution.number = execution.earlier == null ? 1 : execution.earlier.number + 1;
      if (execution.number > MOST_ON_TIMELINE) {
        partial = true;
        return;
      }
      if (executions.swap(execution.earlier, execution)) {
        Totals totals = own.get();
        routes.chargeForRequest(totals == DROPPED ? null : totals, 56);
        return;
      }
    }
  }

  /** Null if they were not kept. */
  public List<Totals.Row> rows() {
    Totals totals = own.get();
    return totals == DROPPED ? null : totals == null ? List.of() : totals.rows();
  }

  /** Those that have ended. */
  public List<Segment> segments() {
    List<Segment> all = new ArrayList<>();
    for (Segment head : new Segment[] {unlogged.get(), logged.get()}) {
      for (Segment each = head; each != null && all.size() <= 2 * MOST_ON_TIMELINE; ) {
        all.add(each);
        each = each.earlier;
      }
    }
    return all;
  }

  public List<Execution> executions() {
    List<Execution> all = new ArrayList<>();
    for (Execution each = executions.get(); each != null; each = each.earlier) {
      all.add(each);
    }
    return all;
  }

  private String nameNow() {
    String known = template;
    if (httpMethod == null) {
      return known == null ? target : known;
    }
    return RouteNames.of(httpMethod, target, mount, known);
  }

  private void release(Totals totals) {
    if (totals != null && totals != DROPPED) {
      handOn(totals);
      routes.releaseForRequest(totals);
    }
  }

  private void handOn(Totals totals) {
    if (totals != null && totals != DROPPED) {
      long[] gains = new long[MOST_FIGURES];
      List<Totals.Row> rows = totals.rows();
      routes.usualRows = rows.size();
      for (Totals.Row row : rows) {
        handOn(row, gains);
      }
    }
  }

  private void handOn(Totals.Row row, long[] gains) {
    // A route gets its samples whole, and a request only the part that falls in its time.
    if (!RouteTables.holdsSamples(row.table) && row.takeNew(gains)) {
      routes.add(row.table, route.get(), row.first, row.second, row.third, gains);
    }
  }

  private Segment pop() {
    Segment head;
    do {
      head = unlogged.get();
    } while (head != null && !unlogged.swap(head, head.earlier));
    return head;
  }

  private static void push(AtomicSlot<Segment> stack, Segment segment) {
    do {
      segment.earlier = stack.get();
    } while (!stack.swap(segment.earlier, segment));
  }
}
