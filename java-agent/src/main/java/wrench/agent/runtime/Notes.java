package wrench.agent.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What the agent has to tell the user. It goes into the profile, never to the application. */
public final class Notes {
  private static final int MOST = 50;

  private final ConcurrentLinkedQueue<Map<String, Object>> notes = new ConcurrentLinkedQueue<>();
  private final ConcurrentLinkedQueue<String> errors = new ConcurrentLinkedQueue<>();

  public Notes() {}

  public void note(String kind, String message) {
    addOnce(notes, Map.of("kind", kind, "message", message, "warning", false));
  }

  /** A note that even {@code --quiet} shows. */
  public void warn(String kind, String message) {
    addOnce(notes, Map.of("kind", kind, "message", message, "warning", true));
  }

  /** A fault of the agent's own. Lack of memory or stack is the application's state, not one. */
  public void error(String during, Throwable fault) {
    try {
      if (fault instanceof OutOfMemoryError) {
        warn("memory", "The heap was full during " + during + ", so some detail is missing.");
      } else if (!(fault instanceof StackOverflowError)) {
        StackTraceElement[] stack = fault.getStackTrace();
        addOnce(errors, during + ": " + fault + (stack.length == 0 ? "" : " at " + stack[0]));
      }
    } catch (VirtualMachineError noRoom) {
      // There is no room even to say so.
    }
  }

  public List<Map<String, Object>> notes() {
    return new ArrayList<>(notes);
  }

  public List<String> errors() {
    return new ArrayList<>(errors);
  }

  private static <T> void addOnce(ConcurrentLinkedQueue<T> queue, T item) {
    if (queue.size() < MOST && !queue.contains(item)) {
      queue.add(item);
    }
  }
}
