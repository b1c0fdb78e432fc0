package wrench.agent.features.heap;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.RecordingState;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedObject;
import wrench.agent.core.AgentThread;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.features.FeatureContext;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.jfr.JfrStacks;
import wrench.agent.output.Tables;

/**
 * The flight recorder's old-object samples. They give the paths from the GC roots, and the
 * survivors where async-profiler cannot. The recorder drops some unseen, so they only share out the
 * rise of the heap's floor.
 */
final class OldObjects implements JfrFeed.Listener {
  private static final String EVENT = "jdk.OldObjectSample";
  private static final String OPERATION = "jdk.ExecuteVMOperation";

  /** The recorder's clock and the agent's may be this far apart. */
  private static final long CLOCK_SLACK_NANOS = 5_000_000;

  private final Recording recording;
  private final JfrFeed jfr;
  private final HeapMonitor heap;
  private final boolean mayPause;
  private final Runnable atExit;
  private final Holders holders = new Holders();
  private final BufferSizes buffers = new BufferSizes();

  /** By when they began. Guarded by the monitor of the heap's objects. */
  private final TreeMap<Long, Listing> awaited = new TreeMap<>();

  private volatile jdk.jfr.Recording batch;
  private JfrStacks stacks;

  /** The samples that were alive at a census. */
  private static final class Listing {
    final Census census;
    final Map<Long, Sample> byAllocationTime = new TreeMap<>();

    /** When the first list after the request was made, or 0. */
    long listedAt;

    Listing(Census census) {
      this.census = census;
    }
  }

  private static final class Sample {
    ClassInfo type;
    Stack stack;
    long size;
    long thread;
  }

  OldObjects(FeatureContext context, HeapMonitor heap, Runnable atExit) {
    recording = context.recording;
    jfr = context.jfr;
    this.heap = heap;
    mayPause = context.options.heap;
    this.atExit = atExit;
  }

  boolean isOn() {
    return batch != null;
  }

  @Override
  public void configure(jdk.jfr.Recording recorder, int number) {
    // The samples keep garbage from ZGC's young collections, and Shenandoah has none.
    boolean harmless = !JvmFlags.has("-XX:+UseZGC") && !JvmFlags.has("-XX:+UseShenandoahGC");
    if (mayPause || (harmless && !heap.objects.hasSource())) {
      if (batch != null && !batch.isToDisk() && batch.getState() == RecordingState.RUNNING) {
        // It has been dumped, and would search the heap again as it stops.
        batch.enable(EVENT).with("cutoff", "0 ns");
      }
      recorder.enable(EVENT).withStackTrace().with("cutoff", "0 ns");
      if (mayPause) {
        recorder.enable(OPERATION).withoutThreshold();
      }
      if (!heap.objects.hasSource()) {
        recorder.enable(BufferSizes.EVENT).withoutStackTrace();
      }
      batch = recorder;
    }
  }

  @Override
  public void beforeExit() {
    if (isOn()) {
      atExit.run();
    }
  }

  /**
   * The recorder lists its samples as a batch ends, and the caller ends this one next. Finding the
   * paths stops the application. {@code census} may be null.
   */
  void expect(Census census, boolean paths) {
    if (census != null && !heap.objects.hasSource()) {
      synchronized (heap.objects) {
        awaited.put(recording.elapsedNanos() - CLOCK_SLACK_NANOS, new Listing(census));
      }
    }
    if (paths && batch.getState() == RecordingState.RUNNING) {
      batch.enable(EVENT).with("cutoff", "infinity");
    }
  }

  @Override
  public void accept(RecordedEvent event) {
    String name = event.getEventType().getName();
    if (name.equals(BufferSizes.EVENT)) {
      buffers.add(threadOf(event), event);
    } else if (name.equals(OPERATION)) {
      if (mayPause && String.valueOf(event.getString("operation")).contains("OldObject")) {
        heap.pauses.add(event.getDuration().toNanos());
      }
    } else if (name.equals(EVENT)
        && event.getStackTrace() != null
        && !AgentThread.isOwn(threadOf(event))) {
      addSample(event);
    }
  }

  private static long threadOf(RecordedEvent event) {
    return event.getThread() == null ? 0 : event.getThread().getJavaThreadId();
  }

  private void addSample(RecordedEvent event) {
    RecordedObject object = event.getValue("object");
    RecordedClass type = object == null ? null : object.getClass("type");
    if (type == null) {
      return;
    }
    stacks = stacks == null ? new JfrStacks(recording) : stacks;
    long at = jfr.startOf(event);
    boolean hasPath =
        mayPause && (event.getValue("root") != null || object.getValue("referrer") != null);
    synchronized (heap.objects) {
      Map.Entry<Long, Listing> asked = awaited.floorEntry(at);
      Listing listing = asked == null ? null : asked.getValue();
      if (listing != null && listing.listedAt == 0) {
        listing.listedAt = at;
      }
      boolean counts = listing != null && Math.abs(at - listing.listedAt) < CLOCK_SLACK_NANOS;
      if (!counts && !hasPath) {
        return;
      }
      Sample sample = new Sample();
      sample.stack = stacks.read(event.getStackTrace()).asSample();
      if (sample.stack.frame.name.equals("[wrench]")) {
        return;
      }
      sample.type = recording.classes.named(type.getName());
      sample.size = event.hasField("objectSize") ? event.getLong("objectSize") : 0;
      sample.thread = threadOf(event);
      if (hasPath) {
        holders.add(at, sample.type, sample.stack, event);
      }
      if (counts) {
        listing.byAllocationTime.put(event.getLong("allocationTime"), sample);
      }
    }
  }

  @Override
  public void endOfBatch() {
    stacks = null;
    synchronized (heap.objects) {
      List<Long> answered = new ArrayList<>();
      for (Map.Entry<Long, Listing> each : awaited.entrySet()) {
        Listing listing = each.getValue();
        if (!listing.byAllocationTime.isEmpty() || !heap.log.censuses.contains(listing.census)) {
          answered.add(each.getKey());
          count(listing);
        }
      }
      awaited.keySet().removeAll(answered);
    }
  }

  void write(Tables out) {
    synchronized (heap.objects) {
      holders.write(out);
    }
  }

  private void count(Listing listing) {
    Census census = listing.census;
    if (!census.complete && heap.log.censuses.contains(census)) {
      double rise = Math.max(census.heapBytes - heap.floor.lowest, 0);
      double whole = 0;
      for (Sample sample : listing.byAllocationTime.values()) {
        whole += weightOf(sample);
      }
      for (Sample sample : listing.byAllocationTime.values()) {
        heap.log
            .site(sample.type, sample.stack, null)
            .add(census, rise * weightOf(sample) / whole, sample.size);
      }
      census.complete = true;
      heap.facts.put("source", "jfr");
    }
  }

  private double weightOf(Sample sample) {
    return Math.max(buffers.meanOf(sample.thread), sample.size);
  }
}
