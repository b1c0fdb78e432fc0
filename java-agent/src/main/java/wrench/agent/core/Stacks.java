package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import wrench.agent.hotspot.ClassNames;

/** All the frames and stacks of a recording, shared by its threads and held within the budget. */
public final class Stacks {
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
    truncated = push(null, frame("", "[truncated]", null, -1, null, true), true);
    overflow = push(null, frame("", "[overflow]", null, -1, null, true), true);
  }

  public boolean overflowed() {
    return overflowed;
  }

  /** A thread's stack as the JDK reports it, innermost frame first. Null if it is empty. */
  public Stack of(StackTraceElement[] elements) {
    return of(elements, 0);
  }

  /** The same, or null if no included method is on it. */
  public Stack ofIncluded(StackTraceElement[] elements) {
    for (int i = 0; i < elements.length; i++) {
      if (elements[i].getClassName().startsWith("wrench.agent.")) {
        return null;
      }
      if (methodAt(elements[i]) != null) {
        return of(elements, firstKept(i));
      }
    }
    return null;
  }

  /** Where to start a sample's frames so that the cut spares its innermost included one. */
  public int firstKept(int innermostIncluded) {
    return innermostIncluded < depthLimit ? 0 : innermostIncluded;
  }

  private Stack of(StackTraceElement[] elements, int first) {
    List<Frame> innermostFirst = new ArrayList<>();
    for (int i = first; i < elements.length && innermostFirst.size() <= depthLimit; i++) {
      Frame frame = frame(elements[i], null, null);
      if (frame == null) {
        return overflow(methodAmong(elements));
      }
      if (frame != Frame.OMITTED) {
        innermostFirst.add(frame);
      }
    }
    return of(innermostFirst, false);
  }

  /** The stack of these frames, cut to the limit. A null frame is one that found no room. */
  public Stack of(List<Frame> innermostFirst, boolean cut) {
    int kept = Math.min(innermostFirst.size(), depthLimit);
    Stack stack = cut || kept < innermostFirst.size() ? truncated : null;
    for (int i = kept - 1; i >= 0; i--) {
      Frame frame = innermostFirst.get(i);
      if (frame == null || (stack = push(stack, frame, false)) == null) {
        for (Frame inner : innermostFirst) {
          if (inner != null && inner.method != null) {
            return overflow(inner.method);
          }
        }
        return overflow(null);
      }
    }
    return stack;
  }

  /** Null if there is no room for it. */
  public Frame frame(String className, String name, String file, int line, MethodInfo method) {
    Frame frame = frame(className, name, file, line, method, false);
    return frame != null || method == null ? frame : lineless(method);
  }

  /** Whether stacks leave the frame out: wrench's own, and those that Java's own traces hide. */
  public static boolean omits(String className, String name) {
    return ClassNames.isOwn(className)
        || className.indexOf('/') >= 0
        || (className.startsWith("java.lang.invoke.") && className.endsWith("$Holder"))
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
    return frame(className, name, element.getFileName(), line, method, false);
  }

  /** Where calls of the method go that found no room for their own stack. */
  public Stack overflow(MethodInfo method) {
    overflowed = true;
    return method == null ? overflow : push(overflow, lineless(method), true);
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
  Stack push(Stack parent, Frame frame, boolean always) {
    long key = Keyed.pair(parent == null ? 0 : parent.id, frame.id);
    Stack stack = stacks.get(key);
    if (stack == null && take(STACK_BYTES, always)) {
      stack = stacks.add(new Stack(key, lastId.incrementAndGet(), parent, frame));
    }
    return stack;
  }

  private Frame lineless(MethodInfo method) {
    return frame(method.className, method.name, null, -1, method, true);
  }

  private MethodInfo methodAt(StackTraceElement at) {
    return methods.at(at.getClassName(), null, at.getMethodName(), at.getLineNumber());
  }

  private MethodInfo methodAmong(StackTraceElement[] elements) {
    for (StackTraceElement at : elements) {
      MethodInfo method = methodAt(at);
      if (method != null) {
        return method;
      }
    }
    return null;
  }

  private Frame frame(
      String className, String name, String file, int line, MethodInfo method, boolean always) {
    long place = Keyed.pair(method == null ? -1 : method.id, line);
    long key = Keyed.mix(Keyed.mix(Keyed.mix(0, className), name), place);
    Frame frame = frames.get(key);
    if (frame == null && take(FRAME_BYTES, always)) {
      frame =
          frames.add(new Frame(key, lastId.incrementAndGet(), className, name, file, line, method));
    } else if (frame != null && frame.file == null) {
      frame.file = file;
    }
    return frame;
  }

  private boolean take(int bytes, boolean always) {
    if (always) {
      budget.charge(bytes);
    }
    return always || budget.reserve(bytes, MemoryBudget.STACKS);
  }
}
