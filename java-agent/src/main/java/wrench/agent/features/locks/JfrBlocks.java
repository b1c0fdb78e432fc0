package wrench.agent.features.locks;

import java.time.Duration;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedClass;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Pace;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.jfr.JfrStacks;

/** The waits that the flight recorder timed. It sees short ones too. */
final class JfrBlocks implements JfrFeed.Listener {
  static final long THRESHOLD_NANOS = Pace.MILLI;

  private static final String ENTER = "jdk.JavaMonitorEnter";
  private static final String WAIT = "jdk.JavaMonitorWait";
  private static final String PARK = "jdk.ThreadPark";

  private final Recording recording;
  private final JfrFeed jfr;
  private final BlockLog log;
  private final boolean everyMonitor;
  private final Map<RecordedStackTrace, Map<String, WaitKind>> known = new IdentityHashMap<>();
  private JfrStacks stacks;

  private JfrBlocks(FeatureContext context, BlockLog log, boolean everyMonitor) {
    recording = context.recording;
    jfr = context.jfr;
    this.log = log;
    this.everyMonitor = everyMonitor;
  }

  static void subscribe(FeatureContext context, BlockLog log, boolean everyMonitor) {
    context.jfr.subscribe(new JfrBlocks(context, log, everyMonitor));
  }

  @Override
  public void configure(jdk.jfr.Recording recorder, int number) {
    for (String event : List.of(ENTER, WAIT, PARK)) {
      long threshold = everyMonitor && event.equals(ENTER) ? 0 : THRESHOLD_NANOS;
      recorder.enable(event).withStackTrace().withThreshold(Duration.ofNanos(threshold));
    }
  }

  @Override
  public void accept(RecordedEvent event) {
    String type = event.getEventType().getName();
    if (!type.equals(ENTER) && !type.equals(WAIT) && !type.equals(PARK)) {
      return;
    }
    RecordedThread thread = event.getThread();
    RecordedClass lock = event.getClass(type.equals(PARK) ? "parkedClass" : "monitorClass");
    if (thread == null || thread.getJavaName() == null || lock == null) {
      return;
    }
    WaitKind waiting = classify(type.equals(ENTER), lock.getName(), event.getStackTrace());
    boolean own = waiting.insideAgent || AgentThread.isOwn(thread.getJavaThreadId());
    if (waiting.kind == null || (own && !waiting.competes())) {
      return;
    }
    stacks = stacks == null ? new JfrStacks(recording) : stacks;
    Block block =
        new Block(
            thread.getJavaThreadId(), nameOf(thread), waiting, stacks.of(event.getStackTrace()));
    block.from = Math.max(jfr.startOf(event), 0);
    block.to = jfr.endOf(event);
    block.timed = true;
    block.virtual = isVirtual(thread);
    RecordedThread owner = type.equals(ENTER) ? event.getThread("previousOwner") : null;
    if (owner != null && owner.getJavaName() != null && owner.getJavaThreadId() != block.threadId) {
      block.ownerId = owner.getJavaThreadId();
      block.ownerName = nameOf(owner);
    }
    block.own = own || (block.ownerId != null && AgentThread.isOwn(block.ownerId));
    record(block);
  }

  @Override
  public void endOfBatch() {
    stacks = null;
    known.clear();
    synchronized (log) {
      log.endOfBatch();
    }
  }

  private void record(Block block) {
    synchronized (log) {
      if (!block.own) {
        // Up to JDK 17 the recorder loses the stack of a wait that began in an earlier file.
        Block sampled = block.stack == null ? log.sampleOf(block) : null;
        BlockLog.Total total = log.totalOf(sampled == null ? block : sampled);
        total.timed++;
        total.timedNanos += block.to - block.from;
        total.cover(block.from, block.to);
      }
      if (!block.waiting.kind.equals(WaitKind.IDLE)) {
        log.addTimed(block);
      }
    }
  }

  private WaitKind classify(boolean entering, String lock, RecordedStackTrace trace) {
    Map<String, WaitKind> atStack = known.get(trace);
    if (atStack == null) {
      known.put(trace, atStack = new HashMap<>(2));
    }
    String key = entering ? lock : lock + ' ';
    if (!atStack.containsKey(key)) {
      Frames frames = new Frames(trace == null ? List.of() : trace.getFrames());
      atStack.put(
          key, entering ? WaitKind.toEnter(lock, frames) : WaitKind.on(lock, false, frames));
    }
    return atStack.get(key);
  }

  private static boolean isVirtual(RecordedThread thread) {
    return thread.hasField("virtual") && thread.getBoolean("virtual");
  }

  private static String nameOf(RecordedThread thread) {
    return thread.getJavaName().isEmpty() && isVirtual(thread)
        ? "virtual-" + thread.getJavaThreadId()
        : thread.getJavaName();
  }

  private static final class Frames implements WaitKind.Frames {
    private final List<RecordedFrame> frames;

    Frames(List<RecordedFrame> frames) {
      this.frames = frames;
    }

    @Override
    public int size() {
      return frames.size();
    }

    @Override
    public String className(int frame) {
      RecordedMethod method = frames.get(frame).getMethod();
      return method == null || method.getType() == null ? "" : method.getType().getName();
    }

    @Override
    public String methodName(int frame) {
      RecordedMethod method = frames.get(frame).getMethod();
      return method == null || method.getName() == null ? "" : method.getName();
    }
  }
}
