package wrench.agent.features.heap;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import wrench.agent.boot.WrenchProbe0Threads;
import wrench.agent.core.Recording;
import wrench.agent.core.SlowPath;
import wrench.agent.core.ThreadState;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.features.SampledObjects;
import wrench.agent.hotspot.DiagnosticCommands;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.hotspot.Shutdowns;
import wrench.agent.output.Tables;

/**
 * Takes a census of the sampled objects after collections. It starts one itself only at the JVM's
 * exit, or for the {@link Inspector}. The monitor of {@link #objects} guards its state.
 */
final class HeapMonitor implements Monitor, Consumer<Throwable> {
  private static final long PERIOD_NANOS = 20 * Pace.MILLI;
  private static final long SHORTEST_GAP_NANOS = 100 * Pace.MILLI;
  private static final long LONGEST_GAP_NANOS = 2000 * Pace.MILLI;
  private static final int GAPS_IN_A_RECORDING = 64;
  private static final long HEAP_BYTES_TO_COUNT = 1 << 20;

  /** The exit is held up for a collection only if so much may be a leak, and the heap is modest. */
  private static final long LEAST_DOUBTED_BYTES = 2 << 20;

  private static final long MOST_BYTES_TO_COLLECT = 2L << 30;

  /** So little is soon collected, so new objects that no collection has seen are reason enough. */
  private static final long CHEAP_HEAP_BYTES = 64 << 20;

  /** The JVM reports the canary's end on another thread. */
  private static final long CANARY_WAIT_NANOS = 200 * Pace.MILLI;

  final SampledObjects objects;
  final SurvivorLog log;
  final HeapFloor floor;
  final Map<String, Object> facts = new HashMap<>();

  final Pauses pauses = new Pauses();

  private final Recording recording;
  private final boolean mayPause;
  private final SampleCounter counter;
  private final HeapReserve reserve;
  private final CollectionWatch watch = new CollectionWatch();

  // Made ahead, since the first use of a literal needs room in the heap.
  private final String heapSpace = "Java heap space";
  private final String overhead = "GC overhead";

  private boolean collected;

  /** While set, the next census is left to whoever started a collection. */
  private volatile boolean forcing;

  private long settledUntil;
  private boolean stopped;

  HeapMonitor(FeatureContext context) {
    recording = context.recording;
    objects = context.sampledObjects;
    mayPause = context.options.heap;
    log = new SurvivorLog(recording);
    floor = new HeapFloor(recording.budget);
    counter = new SampleCounter(objects, log, recording.budget);
    reserve = new HeapReserve(recording.budget);
  }

  @Override
  public void start() {
    reserve.tend(0);
    isOfTheHeap(new OutOfMemoryError(overhead));
    WrenchProbe0Threads.onOutOfMemory = this;
  }

  @Override
  public long poll(long now) {
    synchronized (objects) {
      if (!stopped) {
        look(now);
      }
    }
    return recording.elapsedNanos() < Pace.YOUNG_NANOS
        ? PERIOD_NANOS - Math.floorMod(now, PERIOD_NANOS)
        : Pace.relaxed(now);
  }

  /** A thread is dying of an OutOfMemoryError, and what only its frames held is still there. */
  @Override
  public void accept(Throwable fault) {
    if (!isOfTheHeap(fault)) {
      return;
    }
    long now = System.nanoTime();
    synchronized (objects) {
      if (stopped) {
        return;
      }
      objects.take();
      objects.bury(now);
      // Nothing may be allocated before this, or a collection frees what is to be counted.
      Runtime jvm = Runtime.getRuntime();
      long bytes = jvm.totalMemory() - jvm.freeMemory() - reserve.heldBytes();
      reserve.giveUp();
      ThreadState suspended = SlowPath.suspend();
      try {

        watch.judge(now);
        watch.hasNews = false;
        facts.put("out_of_memory_ns", now - recording.startedAt);
        floor.add(now - recording.startedAt, bytes, true);
        log.add(new Census(now, now, bytes, true, Census.OUT_OF_MEMORY));
      } finally {
        SlowPath.resume(suspended);
      }
    }
  }

  @Override
  public void beforeStop() {
    reserve.giveUp();
  }

  @Override
  public void stop() {
    WrenchProbe0Threads.onOutOfMemory = null;
    boolean collect;
    synchronized (objects) {
      if (stopped) {
        return;
      }
      stopped = true;
      objects.makeRoom();
      objects.take();
      watch.look();
      if (watch.hasNews) {
        takeCensus(Census.COLLECTION);
      }
      collect = objects.hasSource() && Shutdowns.inProgress() && isInDoubt();
    }
    if (collect) {
      collectAndCount(Census.EXIT);
    }
  }

  /**
   * Collects the whole heap and takes a census. Null if the JVM ignored the request, or the last
   * census is over. Two at once would take each other's canary.
   */
  synchronized Census collectAndCount(String occasion) {
    long before;
    synchronized (objects) {
      if (stopped && !occasion.equals(Census.EXIT)) {
        return null;
      }
      watch.look();
      watch.canaries.forgetWholeHeap();
      watch.canaries.renewLoader();
      forcing = true;
      before = System.nanoTime();
    }
    try {
      long cycles = watch.concurrentCycles();
      collectWholeHeap();
      // The canary can outlive a concurrent cycle, but one that was asked for is of the whole heap.
      if (watch.isConcurrent() && watch.concurrentCycles() != cycles) {
        synchronized (objects) {
          watch.canaries.noteWholeHeap();
        }
      }
      long deadline = System.nanoTime() + CANARY_WAIT_NANOS;
      while (!sawWholeHeap() && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(Pace.MILLI);
      }
      synchronized (objects) {
        if (!watch.canaries.sawWholeHeap()) {
          return null;
        }
        objects.take();
        watch.judge(before);
        return takeCensus(occasion);
      }
    } finally {
      forcing = false;
    }
  }

  /** As {@link #isInDoubt}, where there are no sampled objects to tell by. */
  boolean isRising() {
    return floor.latest <= MOST_BYTES_TO_COLLECT
        && floor.latest - floor.lowest >= 4 * LEAST_DOUBTED_BYTES;
  }

  @Override
  public void write(Tables out) {
    synchronized (objects) {
      counter.settle();
      floor.write(out);
      log.write(out);
      if (objects.hasSource()) {
        facts.put("source", "async-profiler");
      }
      pauses.describe(facts);
      out.describe("heap", new HashMap<>(facts));
    }
  }

  private void look(long now) {
    objects.take();
    if (watch.look()) {
      objects.bury(now);
      collected = true;
    }
    if (!recording.notes.heapCanSpare(HEAP_BYTES_TO_COUNT)) {
      return;
    }
    Census last = log.last();
    long gap = Math.min(recording.elapsedNanos() / GAPS_IN_A_RECORDING, LONGEST_GAP_NANOS);
    boolean due = last == null || now - last.at >= Math.max(gap, SHORTEST_GAP_NANOS);
    if (collected && !forcing && (watch.canaries.sawWholeHeap() || (due && watch.hasNews))) {
      takeCensus(Census.COLLECTION);
    } else if (collected) {
      floor.add(now - recording.startedAt, bytesLeft(), false);
    }
    if (collected || settledUntil != objects.namedUntil) {
      settledUntil = objects.namedUntil;
      counter.settle();
      counter.thin(watch.judgedUpTo);
    }
    collected = false;
    objects.makeRoom();
    watch.renewCanaries(now);
    reserve.tend(floor.latest);
  }

  private Census takeCensus(String occasion) {
    long now = System.nanoTime();
    objects.bury(now);
    Census census =
        new Census(now, watch.judgedUpTo, bytesLeft(), watch.canaries.sawWholeHeap(), occasion);
    floor.add(now - recording.startedAt, census.heapBytes, census.whole);
    log.add(census);
    watch.canaries.forgetWholeHeap();
    watch.hasNews = false;
    return census;
  }

  /** {@code heap: true} asks for it even of a JVM that ignores {@code System.gc}. */
  private void collectWholeHeap() {
    long start = watch.pauseClock();
    try {
      if (mayPause && JvmFlags.has("-XX:+DisableExplicitGC")) {
        DiagnosticCommands.execute(recording.classes.instrumentation, "GC.run");
      } else {
        System.gc();
      }
    } catch (ReflectiveOperationException noDiagnosticCommands) {
      // The canary lives on, so no census is taken for a whole one.
    }
    if (mayPause) {
      pauses.add(watch.pauseClock() - start + Pace.MILLI); // It may count whole milliseconds.
    }
  }

  private boolean sawWholeHeap() {
    synchronized (objects) {
      watch.look();
      return watch.canaries.sawWholeHeap();
    }
  }

  private long bytesLeft() {
    return Math.max(watch.bytesLeft() - reserve.heldBytes(), 0);
  }

  /** Whether much of what seems to have survived lately could be garbage in the old generation. */
  private boolean isInDoubt() {
    long half = recording.startedAt + recording.elapsedNanos() / 2;
    Runtime jvm = Runtime.getRuntime();
    boolean isCheap = watch.isConcurrent() || floor.latest <= CHEAP_HEAP_BYTES;
    boolean muchIsNew = jvm.totalMemory() - jvm.freeMemory() - floor.lowest >= CHEAP_HEAP_BYTES / 2;
    long until = isCheap && muchIsNew ? System.nanoTime() : watch.judgedUpTo;
    return mayPause
        || (floor.latest <= MOST_BYTES_TO_COLLECT
            && counter.bytesMadeBetween(half, until) >= LEAST_DOUBTED_BYTES);
  }

  private boolean isOfTheHeap(Throwable fault) {
    String message = fault.getClass() == OutOfMemoryError.class ? fault.getMessage() : null;
    return message != null && (message.startsWith(heapSpace) || message.startsWith(overhead));
  }
}
