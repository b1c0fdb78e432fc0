package wrench.agent.output;

import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.Frame;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Stack;
import wrench.agent.core.ThreadLog;
import wrench.agent.core.ThreadSnapshot;

/**
 * Streams a profile's JSON. Rows refer to stacks, methods, classes and threads as they go, and the
 * tables of those come last, so nothing large is built in the application's heap.
 */
final class ProfileText extends Json implements Tables {
  private static final int VERSION = 2;

  private final Map<String, Object> description = new LinkedHashMap<>();
  private final List<Stack> stacks = new ArrayList<>();
  private final List<Frame> frames = new ArrayList<>();
  private final List<Stack> unnumbered = new ArrayList<>();
  private final Numbering<MethodInfo> methods = new Numbering<>();
  private final Numbering<ClassInfo> classes = new Numbering<>();
  private final Numbering<ThreadLog> threads = new Numbering<>();
  private final List<ThreadSnapshot> snapshots;
  private boolean anyTable;
  private boolean anyRow;

  private static final class Numbering<T> {
    final List<T> items = new ArrayList<>();
    final Map<T, Integer> rows = new IdentityHashMap<>();

    int rowOf(T item) {
      Integer row = rows.get(item);
      if (row == null) {
        rows.put(item, row = items.size());
        items.add(item);
      }
      return row;
    }
  }

  ProfileText(OutputStream out, List<ThreadSnapshot> snapshots) {
    super(out);
    this.snapshots = snapshots;
    raw("{\"format\":\"wrench\",\"version\":" + VERSION + ",\"tables\":{");
  }

  @Override
  public List<ThreadSnapshot> threads() {
    return snapshots;
  }

  @Override
  public void table(String name, String... columns) {
    raw(anyTable ? "]}," : "");
    value(name);
    raw(":{\"columns\":");
    value(columns);
    raw(",\"rows\":[");
    anyTable = true;
    anyRow = false;
  }

  @Override
  public void row(Object... values) {
    raw(anyRow ? "," : "");
    array(values);
    anyRow = true;
  }

  @Override
  public void describe(String key, Object value) {
    description.put(key, value);
  }

  @Override
  public void value(Object value) {
    if (value instanceof Long) {
      number((Long) value);
    } else if (value instanceof String) {
      super.value(Secrets.maskedInUrls((String) value));
    } else if (value instanceof Stack) {
      number(rowOf((Stack) value));
    } else if (value instanceof MethodInfo) {
      number(methods.rowOf((MethodInfo) value));
    } else if (value instanceof ClassInfo) {
      number(classes.rowOf((ClassInfo) value));
    } else if (value instanceof ThreadLog) {
      number(threads.rowOf(((ThreadLog) value).current()));
    } else {
      super.value(value);
    }
  }

  void finish(List<MethodInfo> matched) {
    table("stacks", "parent", "frame");
    for (Stack stack : stacks) {
      if (stack.frame.row == 0) {
        frames.add(stack.frame);
        stack.frame.row = frames.size();
      }
      row(stack.parent, stack.frame.row - 1);
    }
    writeFrames();
    for (MethodInfo method : matched) {
      methods.rowOf(method);
    }
    table("methods", "class", "name", "descriptor", "loader", "status", "reason");
    for (MethodInfo method : methods.items) {
      row(
          method.className,
          method.name,
          method.descriptor,
          method.loader,
          method.status,
          method.reason);
    }
    table("classes", "name", "loader", "size");
    for (ClassInfo type : classes.items) {
      row(type.name, type.loader, known(type.size));
    }
    for (ThreadSnapshot thread : threads()) {
      // One that no sample found has run all the same.
      if (thread.log.cpuNanos > 0) {
        threads.rowOf(thread.log.current());
      }
    }
    table("threads", "recording", "id", "name", "members", "virtual", "cpu_ns", "wall_ns");
    for (ThreadLog log : threads.items) {
      row(
          0,
          log.id == 0 ? null : log.id,
          log.name,
          Math.max(log.members, 1),
          log.virtual,
          known(log.cpuNanos),
          known(log.wallNanos));
    }
    raw("]}},\"recordings\":[");
    value(description);
    raw("]}");
    flush();
  }

  /** Wipes the numbers that this profile left on the shared stacks. It works in a full heap. */
  void release() {
    for (int i = 0; i < stacks.size(); i++) {
      Stack stack = stacks.get(i);
      stack.row = 0;
      stack.frame.row = 0;
    }
  }

  private static Long known(long figure) {
    return figure < 0 ? null : figure;
  }

  private int rowOf(Stack stack) {
    for (Stack level = stack; level != null && level.row == 0; level = level.parent) {
      unnumbered.add(level);
    }
    while (!unnumbered.isEmpty()) {
      Stack outermost = unnumbered.remove(unnumbered.size() - 1);
      stacks.add(outermost);
      outermost.row = stacks.size();
    }
    return stack.row - 1;
  }

  /** A sampled frame lacks its file, but another frame of its class often has it. */
  private void writeFrames() {
    Map<String, String> files = new HashMap<>();
    for (Frame frame : frames) {
      String file = frame.file != null || frame.method == null ? frame.file : frame.method.file;
      if (file != null) {
        files.put(frame.className, file);
      }
    }
    table("frames", "class", "name", "file", "line", "method");
    for (Frame frame : frames) {
      String file = frame.file != null ? frame.file : files.get(frame.className);
      row(frame.className, frame.name, file, frame.line, frame.method);
    }
  }
}
