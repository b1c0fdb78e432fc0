package wrench.agent.core;

import wrench.agent.hotspot.Loaders;

/** Finds one thread's current stack, reusing what its last walk had in common with this one. */
final class Walker {
  /** HotSpot's default for the frames that a Throwable holds. */
  static final int JVM_DEPTH_LIMIT = 1024;

  private final Recording recording;
  private final Stacks stacks;
  private final Backtrace trace = new Backtrace();

  // By level, outermost first. The first `valid` levels are those of the last walk.
  private Frame[] frames = new Frame[0];
  private Stack[] prefixes = new Stack[0];
  private int valid;
  private int firstKept;
  private Stack origin;
  private StackTraceElement[] elements;

  /** The level of the last walk's innermost frame, and that frame's method. */
  int level;

  long methodKey;

  Walker(Recording recording) {
    this.recording = recording;
    this.stacks = recording.stacks;
  }

  /**
   * The current stack, whose innermost frame is {@code entered} unless that is null. {@code
   * enclosing} is the stack of the nearest timed call, which knows the callers that the JVM leaves
   * out of a very deep one. It hangs below {@code origin}, unless that is null.
   */
  Stack walk(MethodInfo entered, Stack enclosing, Stack origin) {
    Stack stack;
    valid = origin == this.origin ? valid : 0;
    this.origin = origin;
    level = -1;
    if (Backtrace.READABLE) {
      try {
        stack = walkBacktrace(entered, enclosing);
      } finally {
        elements = null;
        trace.release();
      }
    } else {
      stack = stacks.below(origin, stacks.of(Backtrace.portableStack()));
    }
    if (stack == null) {
      return stacks.overflow(entered);
    }
    if (entered == null || stack.frame.method == entered) {
      return stack;
    }
    Frame guess = stack.frame;
    Frame frame = stacks.frame(entered.className, entered.name, guess.file, guess.line, entered);
    stack = stacks.push(stack.parent, frame, MemoryBudget.STACKS);
    return stack != null ? stack : stacks.overflow(entered);
  }

  /** Whether the last walk shows that a call entered earlier is no longer on the stack. */
  boolean showsEnded(Call call) {
    return level >= 0
        && call.level >= 0
        && (call.level >= level || trace.methodKeys[call.level] != call.methodKey);
  }

  long allocatedBytes() {
    return trace.chunks * recording.backtraceChunkBytes;
  }

  long heldBytes() {
    return 200 + 24L * frames.length;
  }

  private Stack walkBacktrace(MethodInfo entered, Stack enclosing) {
    int known = valid;
    valid = 0;
    known = Math.min(known, trace.capture());
    int depth = trace.depth;
    if (frames.length < depth) {
      Frame[] grown = new Frame[trace.methodKeys.length];
      prefixes = new Stack[grown.length];
      frames = grown;
      known = 0;
    }
    int first = depth;
    for (int kept = 0; first > 0 && kept < stacks.depthLimit; ) {
      first--;
      if (first >= known) {
        frames[first] = frameAt(first, kept == 0 ? entered : null);
      }
      if (frames[first] == null) {
        return null;
      }
      if (frames[first] != Frame.OMITTED && kept++ == 0 && depth < JVM_DEPTH_LIMIT) {
        level = first;
        methodKey = trace.methodKeys[first];
      }
    }
    boolean cut = first > 0 || depth >= JVM_DEPTH_LIMIT;
    int from = first == firstKept && depth < JVM_DEPTH_LIMIT ? Math.max(known, first) : first;
    for (int at = known; at < first; at++) {
      frames[at] = frameAt(at, null);
    }
    Stack stack = from > first ? prefixes[from - 1] : origin;
    if (cut && from == first) {
      stack = depth < JVM_DEPTH_LIMIT ? origin : stacks.outline(origin, enclosing);
      for (int at = 0; at < first; at++) {
        stack = stacks.outline(stack, frames[at]);
      }
      if ((stack = stacks.cutBelow(stack)) == null) {
        return null;
      }
    }
    for (int at = from; at < depth; at++) {
      if (frames[at] != Frame.OMITTED
          && (stack = stacks.push(stack, frames[at], MemoryBudget.STACKS)) == null) {
        return null;
      }
      prefixes[at] = stack;
    }
    firstKept = first;
    valid = depth;
    return stack;
  }

  private Frame frameAt(int at, MethodInfo entered) {
    Stacks.Position position = stacks.positions.get(trace.positionKeys[at]);
    if (position != null) {
      return position.frame;
    }
    if (!stacks.hasRoom()) {
      return null;
    }
    if (elements == null) {
      long allocated = SlowPath.startOwnAllocation();
      elements = trace.getStackTrace();
      SlowPath.endOwnAllocation(allocated);
    }
    StackTraceElement element = elements[trace.depth - 1 - at];
    // A method's entry tells overloads apart even where its class has no line numbers.
    Stacks.Position entry = stacks.positions.get(trace.methodKeys[at]);
    MethodInfo method = entry != null ? entry.frame.method : entered;
    String loader = Loaders.knownLabel(Loaders.of(trace.classAt(at)));
    Frame frame = stacks.frame(element, loader == null ? "" : loader, method);
    if (frame != null) {
      stacks.remember(trace.positionKeys[at], frame);
      if (entered != null && frame.method == entered) {
        stacks.remember(trace.methodKeys[at], frame);
      }
    }
    return frame;
  }
}
