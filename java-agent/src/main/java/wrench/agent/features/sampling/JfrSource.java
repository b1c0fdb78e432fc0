package wrench.agent.features.sampling;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import wrench.agent.config.Mode;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.features.FeatureContext;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.jfr.JfrStacks;

/**
 * The fallback. The flight recorder samples running Java code, and {@link SafepointSampler} the
 * rest. Neither sees everything, so no sample stands for more than its period.
 */
final class JfrSource implements SampleSource, JfrFeed.Listener {
  /** See {@link #late}. A thread that runs Java code reaches a safepoint in far less. */
  private static final Duration LATE = Duration.ofNanos(200_000);

  private final Recording recording;
  private final JfrFeed jfr;
  private final SampleLog log;
  private final SafepointSampler atSafepoints;
  private final boolean allocations;
  private final List<Sample> running = new ArrayList<>();
  private final List<Sample> allocated = new ArrayList<>();
  private final Map<RecordedStackTrace, Stack> known = new IdentityHashMap<>();

  /** Their first sample weighs all that they allocated before the recorder started. */
  private final Set<Long> olderThreads = new HashSet<>();

  /**
   * From JDK 25 on, a sample that finds an intrinsic is taken at the next safepoint, in the caller.
   * These are the moments of the samples that waited long for theirs, which are left out.
   */
  private final Set<Long> late = new HashSet<>();

  private JfrStacks stacks;
  private int delivered;

  JfrSource(FeatureContext context, SampleLog log) {
    recording = context.recording;
    jfr = context.jfr;
    this.log = log;
    atSafepoints = new SafepointSampler(recording, log);
    allocations =
        context.options.mode == Mode.SAMPLE
            || (context.options.survivors && hasAllocationSamples());
    stacks = new JfrStacks(recording);
  }

  @Override
  public String name() {
    return isUnbiased() ? "jfr" : "safepoints";
  }

  @Override
  public boolean isUnbiased() {
    return jfr != null && jfr.hasRun();
  }

  @Override
  public void start() {
    if (jfr == null) {
      recording.notes.note(
          "no-jfr",
          "This runtime has no flight recorder (module jdk.jfr), so estimated times come from"
              + " samples at safepoints, which can blame a neighbour of the true method.");
      return;
    }
    for (Thread thread : PlatformThreads.all()) {
      olderThreads.add(Fields.idOf(thread));
    }
    jfr.subscribe(this);
    jfr.startNow();
  }

  @Override
  public long poll(long now) {
    return atSafepoints.poll(now, jfr == null || !jfr.isRunning());
  }

  @Override
  public void configure(jdk.jfr.Recording recorder, int number) {
    recorder.enable("jdk.ExecutionSample").withPeriod(Duration.ofNanos(periodOf(number)));
    recorder.enable("jdk.SafepointLatency").withThreshold(LATE).withoutStackTrace();
    if (allocations && hasAllocationSamples()) {
      recorder.enable("jdk.ObjectAllocationSample").withStackTrace().with("throttle", "300/s");
    } else if (allocations) {
      recorder.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
      recorder.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
    }
  }

  @Override
  public void accept(RecordedEvent event) {
    String type = event.getEventType().getName();
    if (type.equals("jdk.ExecutionSample")) {
      add(event, event.getThread("sampledThread"), running);
    } else if (type.equals("jdk.SafepointLatency")) {
      if (event.getDuration().compareTo(LATE) >= 0) {
        late.add(recording.startedAt + jfr.startOf(event));
      }
    } else if (hasAllocationSamples()) {
      // A user's own recording may enable the older events too, which would count twice.
      if (type.equals("jdk.ObjectAllocationSample")
          && event.getThread() != null
          && !olderThreads.remove(event.getThread().getJavaThreadId())) {
        addAllocation(event, "weight");
      }
    } else if (type.equals("jdk.ObjectAllocationInNewTLAB")) {
      addAllocation(event, "tlabSize");
    } else if (type.equals("jdk.ObjectAllocationOutsideTLAB")) {
      addAllocation(event, "allocationSize");
    }
  }

  @Override
  public void endOfBatch() {
    try {
      long asked = periodOf(delivered++);
      running.sort(null);
      long period = Sample.keptPeriod(running, asked, 2 * asked);
      for (Sample sample : running) {
        sample.cpuNanos = period;
        sample.stack = late.contains(sample.at) ? null : sample.stack;
      }
      log.add(running);
      log.add(allocated);
      log.flush();
    } finally {
      running.clear();
      late.clear();
      allocated.clear();
      known.clear();
      stacks = new JfrStacks(recording);
    }
  }

  private static long periodOf(int batch) {
    return batch < 3 ? Periods.SHORTEST_NANOS : Periods.USUAL_NANOS;
  }

  private static boolean hasAllocationSamples() {
    return Runtime.version().feature() >= 16;
  }

  private void addAllocation(RecordedEvent event, String bytesField) {
    RecordedClass type = event.getClass("objectClass");
    Sample sample = allocations && type != null ? add(event, event.getThread(), allocated) : null;
    if (sample != null) {
      sample.allocated = recording.classes.named(type.getName());
      sample.bytes = event.getLong(bytesField);
    }
  }

  /** Null if it is of no use. */
  private Sample add(RecordedEvent event, RecordedThread thread, List<Sample> to) {
    RecordedStackTrace trace = event.getStackTrace();
    if (thread == null
        || trace == null
        || thread.getJavaName() == null
        || AgentThread.isOwn(thread.getJavaThreadId())) {
      return null;
    }
    long id = thread.getJavaThreadId();
    boolean virtual = thread.hasField("virtual") && thread.getBoolean("virtual");
    String name =
        virtual && thread.getJavaName().isEmpty() ? "virtual-" + id : thread.getJavaName();
    Sample sample = new Sample(id, name, recording.startedAt + jfr.endOf(event));
    sample.virtual = virtual;
    if (!known.containsKey(trace)) {
      known.put(trace, stacks.read(trace).asSample());
    }
    sample.stack = known.get(trace);
    to.add(sample);
    return sample;
  }
}
