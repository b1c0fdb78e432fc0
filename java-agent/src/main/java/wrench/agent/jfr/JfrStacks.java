package wrench.agent.jfr;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import wrench.agent.core.Frame;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.core.Stacks;

/** Turns the flight recorder's stacks into the recording's. Use one for a batch of events. */
public final class JfrStacks {
  private final Recording recording;
  private final boolean includedOnly;
  private final Map<RecordedStackTrace, Stack> stacks = new IdentityHashMap<>();
  private final Map<RecordedStackTrace, Boolean> inProbes = new IdentityHashMap<>();
  private final Map<RecordedMethod, Named> methods = new IdentityHashMap<>();

  private static final class Named {
    String className;
    String name;
    boolean omitted;
    boolean isNative;
    MethodInfo included;
  }

  /** With {@code includedOnly}, a stack outside the included methods or inside wrench is null. */
  public JfrStacks(Recording recording, boolean includedOnly) {
    this.recording = recording;
    this.includedOnly = includedOnly;
  }

  public Stack of(RecordedStackTrace trace) {
    if (trace != null && !stacks.containsKey(trace)) {
      stacks.put(trace, convert(trace));
    }
    return stacks.get(trace);
  }

  /** For a trace that {@link #of} has seen. */
  public boolean endsInProbe(RecordedStackTrace trace) {
    return inProbes.containsKey(trace);
  }

  private Stack convert(RecordedStackTrace trace) {
    List<RecordedFrame> recorded = trace.getFrames();
    int first = includedOnly ? firstKept(recorded) : 0;
    if (first < 0) {
      return null;
    }
    // Inlined intrinsics such as currentThread may lie above the probe's own frame.
    for (int i = 0; i < Math.min(recorded.size(), 2); i++) {
      if (named(recorded.get(i).getMethod()).className.startsWith("java.lang.WrenchProbe")) {
        inProbes.put(trace, true);
        first = Math.max(first, i);
      }
    }
    List<Frame> frames = new ArrayList<>();
    for (int i = first; i < recorded.size() && frames.size() <= recording.stacks.depthLimit; i++) {
      Named method = named(recorded.get(i).getMethod());
      if (!method.omitted) {
        int line = method.isNative ? -2 : Math.max(recorded.get(i).getLineNumber(), -1);
        frames.add(
            recording.stacks.frame(method.className, method.name, null, line, method.included));
      }
    }
    return recording.stacks.of(frames, trace.isTruncated());
  }

  private int firstKept(List<RecordedFrame> recorded) {
    for (int i = 0; i < recorded.size(); i++) {
      Named method = named(recorded.get(i).getMethod());
      if (method.className.startsWith("wrench.agent.")) {
        return -1;
      }
      if (method.included != null) {
        return recording.stacks.firstKept(i);
      }
    }
    return -1;
  }

  private Named named(RecordedMethod method) {
    Named named = methods.get(method);
    if (named == null) {
      named = new Named();
      boolean known = method != null && method.getType() != null && method.getName() != null;
      named.className = known ? method.getType().getName() : "";
      named.name = known ? method.getName() : "";
      named.omitted = !known || method.isHidden() || Stacks.omits(named.className, named.name);
      if (!named.omitted) {
        named.isNative = java.lang.reflect.Modifier.isNative(method.getModifiers());
        named.included =
            recording.methods.find(named.className, named.name, method.getDescriptor());
      }
      methods.put(method, named);
    }
    return named;
  }
}
