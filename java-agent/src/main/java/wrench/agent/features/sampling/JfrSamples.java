package wrench.agent.features.sampling;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedThread;
import wrench.agent.config.Mode;
import wrench.agent.core.AgentThread;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.core.StackTotal;
import wrench.agent.core.ThreadLog;
import wrench.agent.features.FeatureContext;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.jfr.JfrStacks;

/** Adds the flight recorder's samples of running code, and of allocation, to the recording. */
final class JfrSamples implements JfrFeed.Listener {
  /** The recorder samples no more threads than this in one period. */
  private static final int THREADS_A_PERIOD = 5;

  private static final long RECENT_NANOS = 200_000_000;

  private final Recording recording;
  private final JfrFeed jfr;
  private final boolean allocations;
  private final Stack outside;
  private final List<Sample> batch = new ArrayList<>();
  private final Set<Long> allocatingThreads = new HashSet<>();
  private JfrStacks stacks;
  private int delivered;
  private long taken;
  private long periodsOfTaken;

  private static final class Sample implements Comparable<Sample> {
    long at;
    RecordedThread thread;
    Stack stack;
    ClassInfo type;
    long weight;
    boolean inProbe;

    @Override
    public int compareTo(Sample other) {
      return Long.compare(at, other.at);
    }
  }

  JfrSamples(FeatureContext context) {
    recording = context.recording;
    jfr = context.jfr;
    allocations = context.options.mode == Mode.SAMPLE;
    outside = WallSampler.outside(context);
    stacks = new JfrStacks(recording, true);
  }

  /** A short run needs dense samples; a long one has plenty. */
  private static long periodNanos(int batchNumber) {
    return batchNumber < 3 ? 4_000_000 : 10_000_000;
  }

  /**
   * The period at which the samples so far were asked for, on average. The caller holds the
   * recording's lock.
   */
  long meanPeriodNanos() {
    return taken == 0 ? periodNanos(0) : periodsOfTaken / taken;
  }

  @Override
  public void configure(jdk.jfr.Recording recorder, int number) {
    recorder.enable("jdk.ExecutionSample").withPeriod(Duration.ofNanos(periodNanos(number)));
    if (allocations && Runtime.version().feature() >= 16) {
      recorder.enable("jdk.ObjectAllocationSample").withStackTrace().with("throttle", "300/s");
    } else if (allocations) {
      recorder.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
      recorder.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
    }
  }

  @Override
  public void accept(RecordedEvent event) {
    switch (event.getEventType().getName()) {
      case "jdk.ExecutionSample":
        add(event, event.getThread("sampledThread"));
        break;
      case "jdk.ObjectAllocationSample":
        // A thread's first sample weighs all that it allocated before the recorder started.
        if (event.getThread() != null
            && !allocatingThreads.add(event.getThread().getOSThreadId())) {
          addAllocation(event, "weight");
        }
        break;
      case "jdk.ObjectAllocationInNewTLAB":
        addOldStyleAllocation(event, "tlabSize");
        break;
      case "jdk.ObjectAllocationOutsideTLAB":
        addOldStyleAllocation(event, "allocationSize");
        break;
      default:
        break;
    }
  }

  @Override
  public void endOfBatch() {
    long period = periodNanos(delivered++);
    try {
      weigh(period, jfr.takeLateness());
      save(period);
    } finally {
      batch.clear();
      stacks = new JfrStacks(recording, true);
      if (allocatingThreads.size() > 10_000) {
        allocatingThreads.clear();
      }
    }
  }

  private void save(long period) {
    recording.lock.lock();
    try {
      taken += batch.size();
      periodsOfTaken += period * batch.size();
      for (Sample sample : batch) {
        Stack stack = sample.stack == null && sample.type == null ? outside : sample.stack;
        if (stack != null && !jfr.longCalls.covers(sample.thread.getJavaThreadId(), sample.at)) {
          long cpu = sample.type == null ? sample.weight : 0;
          StackTotal sum =
              recording.addSample(logOf(sample.thread), sample.type, stack, sample.weight, cpu);
          if (sum != null) {
            sum.unbiasedNanos += cpu;
            sum.probeNanos += sample.inProbe ? cpu : 0;
          }
        }
      }
    } finally {
      recording.lock.unlock();
    }
  }

  private ThreadLog logOf(RecordedThread thread) {
    boolean virtual = thread.hasField("virtual") && thread.getBoolean("virtual");
    long id = thread.getJavaThreadId();
    String name = thread.getJavaName() == null ? "" : thread.getJavaName();
    return recording.logFor(id, name.isEmpty() && virtual ? "virtual-" + id : name, virtual);
  }

  private Sample add(RecordedEvent event, RecordedThread thread) {
    Sample sample = new Sample();
    if (thread != null && !AgentThread.isOwn(thread.getJavaThreadId())) {
      sample.at = jfr.sinceStart(event.getEndTime());
      sample.thread = thread;
      sample.stack = stacks.of(event.getStackTrace());
      sample.inProbe = stacks.endsInProbe(event.getStackTrace());
      batch.add(sample);
    }
    return sample;
  }

  /** A user's own recording may enable these beside the newer samples, which would count twice. */
  private void addOldStyleAllocation(RecordedEvent event, String bytesField) {
    if (Runtime.version().feature() < 16) {
      addAllocation(event, bytesField);
    }
  }

  private void addAllocation(RecordedEvent event, String bytesField) {
    RecordedClass type = event.getClass("objectClass");
    if (allocations && type != null) {
      Sample sample = add(event, event.getThread());
      sample.type = recording.classes.named(type.getName());
      sample.weight = event.getLong(bytesField);
    }
  }

  /**
   * A sample stands for the time since its thread's last one, unless the recorder plainly missed
   * some between them. What it missed is left unexplained rather than blamed on a bystander.
   */
  private void weigh(long period, long lateness) {
    batch.sort(null);
    int cpus = Runtime.getRuntime().availableProcessors();
    Map<Long, Long> lastAt = new HashMap<>();
    int busyThreads = 1;
    long countedAt = 0;
    for (Sample sample : batch) {
      if (sample.type != null) {
        continue;
      }
      if (sample.at - countedAt > RECENT_NANOS / 4) {
        countedAt = sample.at;
        lastAt.values().removeIf(at -> sample.at - at > RECENT_NANOS);
        busyThreads = Math.max(lastAt.size(), 1);
      }
      Long before = lastAt.put(sample.thread.getJavaThreadId(), sample.at);
      // Threads take turns with the sampler, and with each other for the processors.
      double turn = Math.max(1.0, (double) busyThreads / THREADS_A_PERIOD);
      double plausible = 1.8 * period * (busyThreads > cpus ? 4.0 * busyThreads / cpus : turn);
      boolean continuous = before != null && sample.at - before <= plausible + 8 * lateness;
      sample.weight = continuous ? sample.at - before : (long) (period * turn) + lateness;
    }
  }
}
