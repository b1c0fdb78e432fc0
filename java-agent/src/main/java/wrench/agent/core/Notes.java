package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the agent has to tell the user. It goes into the profile, never to the application. */
public final class Notes {
  /** So that a flood of one kind hides no other. */
  private static final int MOST_OF_A_KIND = 10;

  private static final int MOST_ERRORS = 50;
  private static final long HEAP_CALM_NANOS = 5_000_000_000L;

  private final List<Map<String, Object>> notes = new ArrayList<>();
  private final List<String> errors = new ArrayList<>();
  private volatile boolean heapWasFull;
  private volatile long heapFullAt;

  public Notes() {}

  public void note(String kind, String message) {
    add(kind, message, false);
  }

  /** A note that even {@code --quiet} shows. */
  public void warn(String kind, String message) {
    add(kind, message, true);
  }

  /** A fault of the agent's own. Lack of memory or stack is the application's state, not one. */
  public void error(String during, Throwable fault) {
    try {
      // Reflection wraps it, and so does try-with-resources when the JVM throws one instance twice.
      if (fault instanceof OutOfMemoryError || fault.getCause() instanceof OutOfMemoryError) {
        heapIsFull();
        warnOfFullHeap();
      } else if (!(fault instanceof StackOverflowError)) {
        StackTraceElement[] stack = fault.getStackTrace();
        addError(during + ": " + fault + (stack.length == 0 ? "" : " at " + stack[0]));
      }
    } catch (VirtualMachineError noRoom) {
      // There is no room even to say so.
    }
  }

  /** It allocates nothing. */
  void heapIsFull() {
    heapFullAt = System.nanoTime();
    heapWasFull = true;
  }

  /**
   * Whether work that needs so much may go ahead. A class of the JDK that fails to initialise in a
   * full heap is lost to the application too. Garbage counts as used, which only puts the work off.
   */
  public boolean heapCanSpare(long bytes) {
    Runtime jvm = Runtime.getRuntime();
    return !heapWasFullWithin(HEAP_CALM_NANOS)
        && jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory() >= bytes;
  }

  private void warnOfFullHeap() {
    warn("memory", "The heap was full at times, so some detail may be missing.");
  }

  boolean heapWasFullWithin(long nanos) {
    return heapWasFull && System.nanoTime() - heapFullAt < nanos;
  }

  public synchronized List<Map<String, Object>> notes() {
    if (heapWasFull) {
      // There may have been no room for it then.
      warnOfFullHeap();
    }
    return new ArrayList<>(notes);
  }

  public synchronized List<String> errors() {
    return new ArrayList<>(errors);
  }

  private synchronized void addError(String error) {
    if (errors.size() < MOST_ERRORS && !errors.contains(error)) {
      errors.add(error);
    }
  }

  private synchronized void add(String kind, String message, boolean warning) {
    int ofKind = 0;
    for (Map<String, Object> note : notes) {
      if (note.get("kind").equals(kind)) {
        ofKind++;
        if (note.get("message").equals(message)) {
          return;
        }
      }
    }
    if (ofKind <= MOST_OF_A_KIND) {
      String text = ofKind < MOST_OF_A_KIND ? message : "There are more of the kind " + kind + ".";
      notes.add(Map.of("kind", kind, "message", text, "warning", warning));
    }
  }
}
