package wrench.agent.core;

/** Files the start of a thread in the log of the thread that started it. */
public final class ThreadStarts {
  private ThreadStarts() {}

  /** Returns the starter's stack. Null if it is unknown. */
  public static Stack count(ThreadState suspended, Thread started) {
    Recording recording = suspended.recording;
    ClassInfo type = recording.classes.named(started.getClass().getName());
    StackTotal total = null;
    try {
      Stack stack = recording.heapIsFull() ? null : withoutStart(SlowPath.stackOf(suspended));
      ThreadLog log = suspended.log;
      total = log == null ? null : log.amount(log.threadStarts, type, stack, MemoryBudget.THREADS);
    } catch (OutOfMemoryError | StackOverflowError full) {
      // The class's shared count needs no room.
    }
    if (total == null) {
      type.spilledStarts.add(1);
      return null;
    }
    total.counts = StackTotal.Counts.THREAD_STARTS;
    suspended.touch(total);
    total.count++;
    return total.stack;
  }

  private static Stack withoutStart(Stack stack) {
    Stack caller = stack;
    while (caller != null && caller.parent != null && isStart(caller.frame)) {
      caller = caller.parent;
    }
    return caller;
  }

  private static boolean isStart(Frame frame) {
    return frame.name.equals("start")
        && (frame.className.equals("java.lang.Thread")
            || frame.className.equals("java.lang.VirtualThread")
            || frame.className.startsWith("java.lang.System$"));
  }
}
