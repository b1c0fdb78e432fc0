package wrench.agent.core;

/** A frame and the stack that called it. Equal stacks are one object. */
public final class Stack extends SharedTable.Entry {
  public final Stack parent;
  public final Frame frame;

  /** Its row in the profile that is being written, counted from 1. */
  public int row;

  final int id;

  Stack(long key, int id, Stack parent, Frame frame) {
    super(key);
    this.id = id;
    this.parent = parent;
    this.frame = frame;
  }

  /** Its parent, unless that is the origin of handed-off work. */
  Stack caller() {
    return parent == null || parent.frame.name.equals(Stacks.HANDED_OFF) ? null : parent;
  }

  /** The innermost included method, or null. */
  public MethodInfo innermostMethod() {
    for (Stack level = this; level != null; level = level.caller()) {
      if (level.frame.method != null) {
        return level.frame.method;
      }
    }
    return null;
  }
}
