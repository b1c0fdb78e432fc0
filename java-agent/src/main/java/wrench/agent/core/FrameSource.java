package wrench.agent.core;

import java.util.HashMap;
import java.util.Map;
import wrench.agent.hotspot.ClassNames;

/** A method as a sampler names it. It keeps its frames, so that each is looked up once. */
public final class FrameSource {
  /** What the method means for a sampled stack. */
  enum Role {
    SHOWN,
    HIDDEN,
    AGENT,
    CALL_PROBE,
    SHUTDOWN,
    CONTINUATION
  }

  public final String name;

  final Role role;

  private final String className;

  private final MethodInfo included;
  private final Map<Integer, Frame> frames = new HashMap<>(4);

  /** {@code included} is null for a library's method. */
  public FrameSource(String className, String name, MethodInfo included, boolean hidden) {
    this.className = className;
    this.name = name;
    this.included = included;
    role = roleOf(className, name, hidden);
  }

  public static FrameSource of(StackTraceElement frame, Methods methods) {
    String className = frame.getClassName();
    MethodInfo included = methods.at(className, null, frame.getMethodName(), frame.getLineNumber());
    return new FrameSource(className, frame.getMethodName(), included, false);
  }

  public boolean isShutdown() {
    return role == Role.SHUTDOWN;
  }

  /** Null if there is no room for it. */
  Frame frameAt(int line, Stacks stacks) {
    Frame frame = frames.get(line);
    if (frame == null) {
      frames.put(line, frame = stacks.frame(className, name, null, line, included));
    }
    return frame;
  }

  private static Role roleOf(String className, String name, boolean hidden) {
    if (ClassNames.isProbe(className)) {
      boolean ofCalls = Character.isDigit(className.charAt(className.length() - 1));
      return ofCalls && !name.startsWith("array") ? Role.CALL_PROBE : Role.AGENT;
    }
    if (ClassNames.isAgent(className)) {
      return Role.AGENT;
    }
    if (className.equals("java.lang.Shutdown")) {
      return Role.SHUTDOWN;
    }
    if (className.equals("jdk.internal.vm.Continuation") && name.startsWith("enter")) {
      return Role.CONTINUATION;
    }
    return hidden || Stacks.omits(className, name) ? Role.HIDDEN : Role.SHOWN;
  }
}
