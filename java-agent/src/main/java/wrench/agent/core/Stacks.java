package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import wrench.agent.hotspot.ClassNames;

/** All the frames and stacks of a recording, shared by its threads and held within the budget. */
public final class Stacks {
  private static final String TRUNCATED = "[truncated]";
  private static final String OVERFLOW = "[overflow]";
  static final String HANDED_OFF = "[handed off]";
  private static final int STACK_BYTES = 48;
  private static final int FRAME_BYTES = 160;

  public final int depthLimit;

  final Stack truncated;
  final SharedTable<Position> positions;

  private final Methods methods;
  private final MemoryBudget budget;
  private final SharedTable<Frame> frames;
  private final SharedTable<Stack> stacks;
  private final AtomicInteger lastId = new AtomicInteger();
  private final Stack overflow;
  private volatile boolean overflowed;

  /** A place in the JVM's code, by the numbers that a raw backtrace gives for it. */
  static final class Position extends SharedTable.Entry {
    final Frame frame;

    Position(long key, Frame frame) {
      super(key);
      this.frame = frame;
    }
  }

  Stacks(Methods methods, MemoryBudget budget, int depthLimit) {
    this.methods = methods;
    this.budget = budget;
    this.depthLimit = depthLimit;
    positions = new SharedTable<>(budget.limit / 2048, budget);
    frames = new SharedTable<>(budget.limit / 2048, budget);
    stacks = new SharedTable<>(budget.limit / 256, budget);
    truncated = push(null, marker(TRUNCATED), MemoryBudget.ALWAYS);
    overflow = push(null, marker(OVERFLOW), MemoryBudget.ALWAYS);
  }

  public boolean overflowed() {
    return overflowed;
  }

  /** A thread's stack as the JDK reports it, innermost frame first. Null if it is empty. */
  public Stack of(StackTraceElement[] elements) {
    List<Frame> innermostFirst = new ArrayList<>();
    for (StackTraceElement element : elements) {
      Frame frame = frame(element, null, null);
      if (frame != Frame.OMITTED) {
        innermostFirst.add(frame);
      }
    }
    return of(innermostFirst, false);
  }

  /** The stack of these frames, cut to the limit. A null frame is one that found no room. */
  public Stack of(List<Frame> innermostFirst, boolean rootless) {
    int kept = Math.min(innermostFirst.size(), depthLimit);
    Stack stack = of(innermostFirst, rootless, kept, TRUNCATED, MemoryBudget.STACKS);
    return stack != null || innermostFirst.isEmpty()
        ? stack
        : overflow(innermostMethod(innermostFirst));
  }

  /** The same for a sample. Samples give way before walks do, first in their detail. */
  public Stack ofSample(List<Frame> innermostFirst, boolean rootless) {
    int kept = Math.min(innermostFirst.size(), depthLimit);
    Stack stack = of(innermostFirst, rootless, kept, TRUNCATED, MemoryBudget.SAMPLES);
    if (stack == null) {
      overflowed = true;
      stack = of(innermostFirst, rootless, 1, OVERFLOW, MemoryBudget.STACKS);
    }
    return stack != null ? stack : overflow(innermostMethod(innermostFirst));
  }

  /**
   * The {@code kept} innermost frames. Above the marker for the rest, each included method that was
   * cut stands once, so that time still counts for its callers. Null if there is no room.
   */
  private Stack of(List<Frame> frames, boolean rootless, int kept, String marker, int percent) {
    Stack stack = rootless ? truncated : null;
    if (kept < frames.size()) {
      Frame innermost = null;
      for (int i = frames.size() - 1; i >= kept; i--) {
        stack = outline(stack, frames.get(i));
        innermost =
            frames.get(i) != null && frames.get(i).method != null ? frames.get(i) : innermost;
      }
      if (stack != truncated && (stack = push(stack, marker(marker), percent)) == null) {
        return null;
      }
      // The method whose self time this is must stay the innermost included one.
      if (innermost != null
          && innermostMethod(frames.subList(0, kept)) == null
          && (stack = push(stack, innermost, percent)) == null) {
        return null;
      }
    }
    for (int i = kept - 1; i >= 0; i--) {
      if (frames.get(i) == null || (stack = push(stack, frames.get(i), percent)) == null) {
        return null;
      }
    }
    return stack;
  }

  /** Adds the frame's method if it is included, not there yet, and finds room. */
  Stack outline(Stack outer, Frame frame) {
    if (frame == null || frame.method == null) {
      return outer;
    }
    for (Stack level = outer; level != null; level = level.caller()) {
      if (level.frame.method == frame.method) {
        return outer;
      }
    }
    Stack longer = push(outer, lineless(frame.method), MemoryBudget.STACKS);
    return longer == null ? outer : longer;
  }

  /** Each included method of the stack once, outermost first. */
  Stack outline(Stack origin, Stack whole) {
    List<Frame> frames = new ArrayList<>();
    for (Stack level = whole; level != null; level = level.caller()) {
      frames.add(level.frame);
    }
    Stack outline = origin;
    for (int i = frames.size() - 1; i >= 0; i--) {
      outline = outline(outline, frames.get(i));
    }
    return outline;
  }

  /**
   * Where work hangs that was handed off from this stack: below its innermost included method. If
   * there is none, or a task submits its like, the work stays beside the task.
   */
  public Stack originAt(Stack submitter, Stack inherited) {
    Stack call = submitter;
    while (call != null && call.frame.method == null) {
      call = call.caller();
    }
    for (Stack level = inherited; level != null && call != null; level = level.parent) {
      call = level.frame.method == call.frame.method ? null : call;
    }
    Stack origin = call == null ? null : push(call, marker(HANDED_OFF), MemoryBudget.SAMPLES);
    return origin == null ? inherited : origin;
  }

  /** A thread's stack below the origin of its work, if there is one and it finds room. */
  public Stack below(Stack origin, Stack own) {
    return origin == null || own == null ? own : moved(own, null, origin);
  }

  /** A stack that had lost its outermost frames, with these. */
  public Stack rootedIn(Stack base, Stack rootless) {
    return moved(rootless, truncated, base);
  }

  private Stack moved(Stack own, Stack root, Stack origin) {
    List<Frame> frames = new ArrayList<>();
    for (Stack level = own; level != null && level != root; level = level.parent) {
      frames.add(level.frame);
    }
    Stack stack = origin;
    for (int i = frames.size() - 1; i >= 0 && stack != null; i--) {
      stack = push(stack, frames.get(i), MemoryBudget.SAMPLES);
    }
    return stack == null ? own : stack;
  }

  /** Where the inner frames of a cut stack hang. Null if there is no room for it. */
  Stack cutBelow(Stack outline) {
    return push(outline, truncated.frame, MemoryBudget.STACKS);
  }

  /** A frame that is no method, such as {@code [wrench]}. */
  public Frame marker(String name) {
    return frame("", name, null, -1, null, MemoryBudget.ALWAYS);
  }

  /** Null if there is no room for it. */
  public Frame frame(String className, String name, String file, int line, MethodInfo method) {
    Frame frame = frame(className, name, file, line, method, MemoryBudget.STACKS);
    return frame != null || method == null ? frame : lineless(method);
  }

  /** Whether stacks leave the frame out: wrench's own, and those that Java's own traces hide. */
  public static boolean omits(String className, String name) {
    return ClassNames.isOwn(className)
        || className.indexOf('/') >= 0
        || (className.startsWith("java.lang.invoke.") && className.endsWith("$Holder"))
        || (name.equals("invokeImpl") && className.startsWith("jdk.internal.reflect."))
        || (name.equals("runWith") && className.equals("java.lang.Thread"));
  }

  /** The element's frame. Unless its method is known, it is found by name and line. */
  Frame frame(StackTraceElement element, String loader, MethodInfo known) {
    String className = element.getClassName();
    String name = element.getMethodName();
    if (omits(className, name)) {
      return Frame.OMITTED;
    }
    int line = element.getLineNumber();
    MethodInfo method = known != null ? known : methods.at(className, loader, name, line);
    return frame(className, name, element.getFileName(), line, method);
  }

  /** Where calls of the method go that found no room for their own stack. */
  public Stack overflow(MethodInfo method) {
    overflowed = true;
    return method == null ? overflow : push(overflow, lineless(method), MemoryBudget.ALWAYS);
  }

  boolean hasRoom() {
    return budget.allows(FRAME_BYTES, MemoryBudget.STACKS);
  }

  void remember(long position, Frame frame) {
    if (budget.reserve(32, MemoryBudget.STACKS)) {
      positions.add(new Position(position, frame));
    }
  }

  /** Null if there is no room for it. */
  Stack push(Stack parent, Frame frame, int percent) {
    long key = Keyed.pair(parent == null ? 0 : parent.id, frame.id);
    Stack stack = stacks.get(key);
    if (stack == null && budget.reserve(STACK_BYTES, percent)) {
      stack = stacks.add(new Stack(key, lastId.incrementAndGet(), parent, frame));
    }
    return stack;
  }

  private Frame lineless(MethodInfo method) {
    return frame(method.className, method.name, null, -1, method, MemoryBudget.ALWAYS);
  }

  private static MethodInfo innermostMethod(List<Frame> innermostFirst) {
    for (Frame frame : innermostFirst) {
      if (frame != null && frame.method != null) {
        return frame.method;
      }
    }
    return null;
  }

  private Frame frame(
      String className, String name, String file, int line, MethodInfo method, int percent) {
    long place = Keyed.pair(method == null ? -1 : method.id, line);
    long key = Keyed.mix(Keyed.mix(Keyed.mix(0, className), name), place);
    Frame frame = frames.get(key);
    if (frame == null && budget.reserve(FRAME_BYTES, percent)) {
      frame =
          frames.add(new Frame(key, lastId.incrementAndGet(), className, name, file, line, method));
    } else if (frame != null && frame.file == null) {
      frame.file = file;
    }
    return frame;
  }
}
