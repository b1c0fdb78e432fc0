package wrench.agent.jfr;

import java.util.IdentityHashMap;
import java.util.Map;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordedStackTrace;
import wrench.agent.core.FrameSource;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Recording;
import wrench.agent.core.SampledStack;
import wrench.agent.core.Stack;

/** Turns the flight recorder's stacks into the recording's. Use one for a batch of events. */
public final class JfrStacks {
  private final Recording recording;
  private final Map<RecordedStackTrace, Stack> stacks = new IdentityHashMap<>();
  private final Map<RecordedMethod, FrameSource> methods = new IdentityHashMap<>();

  public JfrStacks(Recording recording) {
    this.recording = recording;
  }

  /** As a stack trace would show it. */
  public Stack of(RecordedStackTrace trace) {
    if (trace != null && !stacks.containsKey(trace)) {
      stacks.put(trace, read(trace).asTrace());
    }
    return stacks.get(trace);
  }

  public SampledStack read(RecordedStackTrace trace) {
    SampledStack stack = new SampledStack(recording.stacks);
    for (RecordedFrame frame : trace.getFrames()) {
      RecordedMethod method = frame.getMethod();
      if (method != null && method.getType() != null && method.getName() != null) {
        boolean isNative = java.lang.reflect.Modifier.isNative(method.getModifiers());
        stack.addCaller(sourceOf(method), isNative ? -2 : Math.max(frame.getLineNumber(), -1));
      }
    }
    stack.rootless = trace.isTruncated();
    return stack;
  }

  private FrameSource sourceOf(RecordedMethod method) {
    FrameSource source = methods.get(method);
    if (source == null) {
      String className = method.getType().getName();
      MethodInfo included =
          recording.methods.find(className, method.getName(), method.getDescriptor());
      methods.put(
          method,
          source = new FrameSource(className, method.getName(), included, method.isHidden()));
    }
    return source;
  }
}
