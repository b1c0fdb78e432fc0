package wrench.agent.tools.flight;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import one.jfr.DictionaryInt;
import wrench.agent.core.Stacks;

/** The rows of {@code methods}, {@code frames} and {@code stacks}, each of them once. */
final class StackTable {
  static final int NONE = -1;

  private static final int NATIVE_METHOD = -2;
  private static final int NATIVE_CODE = -3;

  /** What async-profiler gives a function of C, C++ or the kernel in place of a descriptor. */
  private static final String NO_DESCRIPTOR = "()L;";

  /** A method, a native function with its library as the class, or a marker with no class. */
  static final class Code {
    final String className;
    final String name;
    final String descriptor;
    final boolean isJava;

    private final Map<Integer, Integer> framesByLine = new HashMap<>(4);
    private boolean hidden;
    private boolean isNative;
    private Integer methodRow;

    private Code(String className, String name, String descriptor) {
      this.className = className;
      this.name = name;
      this.descriptor = descriptor;
      isJava = !className.isEmpty() && !descriptor.equals(NO_DESCRIPTOR);
    }
  }

  private final Code truncated = new Code("", "[truncated]", "");
  private final Map<String, Code> codes = new LinkedHashMap<>();
  private final List<Code> frameCodes = new ArrayList<>();
  private final List<Integer> frameLines = new ArrayList<>();
  private final List<int[]> stacks = new ArrayList<>();
  private final DictionaryInt rows = new DictionaryInt();
  private final BitSet cut = new BitSet();
  private final BitSet withIncluded = new BitSet();

  // The reader makes one object of each for a chunk, and drops it with the chunk.
  private final Map<RecordedStackTrace, Integer> knownTraces = new WeakHashMap<>();
  private final Map<RecordedMethod, Code> knownMethods = new WeakHashMap<>();

  /** The stack's row, or {@link #NONE} if it has no Java frame. */
  int of(RecordedStackTrace trace) {
    return trace == null ? NONE : knownTraces.computeIfAbsent(trace, this::add);
  }

  Collection<Code> codes() {
    return codes.values();
  }

  /** Innermost first. */
  List<Code> codesOf(int stack) {
    List<Code> found = new ArrayList<>();
    for (int row = stack; row != NONE; row = stacks.get(row)[0]) {
      found.add(frameCodes.get(stacks.get(row)[1]));
    }
    return found;
  }

  boolean isCut(int stack) {
    return cut.get(stack);
  }

  /** Known once the tables are written. */
  boolean hasIncluded(int stack) {
    return withIncluded.get(stack);
  }

  void write(TableWriter out, Inclusion included) {
    out.table("methods", "class name descriptor loader status reason");
    int methods = 0;
    for (Code code : codes()) {
      if (included.has(code)) {
        code.methodRow = methods++;
        out.row(code.className, code.name, code.descriptor, null, "sampled", null);
      }
    }
    out.table("frames", "class name file line method");
    for (int frame = 0; frame < frameCodes.size(); frame++) {
      Code code = frameCodes.get(frame);
      out.row(code.className, code.name, null, frameLines.get(frame), code.methodRow);
    }
    out.table("stacks", "parent frame");
    for (int row = 0; row < stacks.size(); row++) {
      int parent = stacks.get(row)[0];
      int frame = stacks.get(row)[1];
      boolean inherits = parent != NONE && withIncluded.get(parent);
      withIncluded.set(row, inherits || frameCodes.get(frame).methodRow != null);
      out.row(parent == NONE ? null : Integer.valueOf(parent), frame);
    }
  }

  private int add(RecordedStackTrace trace) {
    List<RecordedFrame> frames = trace.getFrames();
    boolean rootless = trace.isTruncated();
    int stack = NONE;
    for (int i = frames.size() - 1; i >= 0; i--) {
      RecordedMethod method = frames.get(i).getMethod();
      Code code = method == null ? null : knownMethods.computeIfAbsent(method, this::codeOf);
      if (code == null || code.hidden) {
        // A walk that failed ends in a frame with no library, which names the failure.
        rootless |= i == frames.size() - 1 && (code == null || code.className.isEmpty());
      } else if (code.isJava || stack != NONE) {
        stack = stack == NONE && rootless ? push(NONE, truncated, -1) : stack;
        stack = push(stack, code, lineOf(code, frames.get(i)));
      }
    }
    if (rootless && stack != NONE) {
      cut.set(stack);
    }
    return stack;
  }

  private static int lineOf(Code code, RecordedFrame frame) {
    if (!code.isJava || code.isNative) {
      return code.isJava ? NATIVE_METHOD : NATIVE_CODE;
    }
    int line = frame.getLineNumber();
    return line > 0 ? line : -1;
  }

  private Code codeOf(RecordedMethod method) {
    if (method.getType() == null || method.getName() == null) {
      return null;
    }
    String owner = method.getType().getValue("name") == null ? "" : method.getType().getName();
    Code code = new Code(owner, method.getName(), String.valueOf(method.getDescriptor()));
    code.isNative = Modifier.isNative(method.getModifiers());
    // async-profiler marks no method as hidden.
    code.hidden =
        method.isHidden()
            || owner.isEmpty()
            || owner.contains("$$Lambda")
            || owner.startsWith("java.lang.invoke.LambdaForm$")
            || Stacks.omits(owner, code.name);
    String key = owner + ' ' + code.name + code.descriptor;
    return code.hidden ? code : codes.computeIfAbsent(key, absent -> code);
  }

  private int push(int parent, Code code, int line) {
    Integer frame = code.framesByLine.get(line);
    if (frame == null) {
      code.framesByLine.put(line, frame = frameCodes.size());
      frameCodes.add(code);
      frameLines.add(line);
    }
    long key = (parent + 2L) << 32 | frame; // the dictionary takes no 0
    int row = rows.get(key, NONE);
    if (row == NONE) {
      RowLimit.check(stacks.size(), "distinct stacks");
      rows.put(key, row = stacks.size());
      stacks.add(new int[] {parent, frame});
    }
    return row;
  }
}
