package wrench.agent.features.locks;

/** A stack trace as {@link WaitKind} reads it. */
final class TraceFrames implements WaitKind.Frames {
  private final StackTraceElement[] stack;

  TraceFrames(StackTraceElement[] stack) {
    this.stack = stack;
  }

  @Override
  public int size() {
    return stack.length;
  }

  @Override
  public String className(int frame) {
    return stack[frame].getClassName();
  }

  @Override
  public String methodName(int frame) {
    return stack[frame].getMethodName();
  }
}
