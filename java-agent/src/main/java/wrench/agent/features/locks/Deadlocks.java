package wrench.agent.features.locks;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import wrench.agent.core.Stack;
import wrench.agent.features.Pace;

/** Finds cycles among the sampled waits, and announces them. Callers hold the log's monitor. */
final class Deadlocks {
  private static final long MOST_DELAY_NANOS = 2000 * Pace.MILLI;
  private static final int MOST_ANNOUNCED = 20;

  private final Runnable refreshProfile;
  private final StringBuilder unannounced = new StringBuilder();
  private int found;
  private long foundAt;
  private int writesSince;

  Deadlocks(Runnable refreshProfile) {
    this.refreshProfile = refreshProfile;
  }

  void search(Map<Long, Block> ongoing) {
    WaitGraph graph = new WaitGraph(ongoing);
    for (List<Block> cycle = graph.nextCycle(); cycle != null; cycle = graph.nextCycle()) {
      if (WaitGraph.isConfirmed(cycle)) {
        record(cycle);
      }
    }
  }

  /** A profile is being written. The one before it is then on disk. */
  void writing() {
    writesSince++;
  }

  /**
   * What to print now, or null. A reader of the message may kill the JVM at once, so it waits until
   * the profile holds the deadlock.
   */
  String takeAnnouncement(boolean last) {
    if (unannounced.length() == 0) {
      return null;
    }
    if (!last && writesSince < 2 && System.nanoTime() - foundAt < MOST_DELAY_NANOS) {
      refreshProfile.run();
      return null;
    }
    String text = unannounced.toString();
    unannounced.setLength(0);
    return text;
  }

  /** System.err may be the application's own, and one of the stuck threads may hold it. */
  static void print(String announcement) {
    if (announcement != null) {
      new PrintStream(new FileOutputStream(FileDescriptor.err), true).print(announcement);
    }
  }

  private void record(List<Block> cycle) {
    found++;
    for (int i = 0; i < cycle.size(); i++) {
      Block block = cycle.get(i);
      Block holder = cycle.get((i + 1) % cycle.size());
      block.ownerId = holder.threadId;
      block.ownerName = holder.threadName;
      block.deadlock = found;
    }
    if (found <= MOST_ANNOUNCED) {
      foundAt = System.nanoTime();
      writesSince = 0;
      line(
          "wrench: deadlock: "
              + (cycle.size() == 1
                  ? "a thread waits for itself"
                  : cycle.size() + " threads wait for each other"));
      for (Block block : cycle) {
        describe(block);
      }
    }
  }

  private void describe(Block block) {
    String lock = block.waiting.lock + '@' + Integer.toHexString(block.lockId);
    line(
        "  \""
            + block.threadName
            + "\" waits for "
            + lock
            + ", held by \""
            + block.ownerName
            + '"');
    for (Stack level = block.stack; level != null; level = level.parent) {
      String file = level.frame.file;
      line(
          level.frame.className.isEmpty()
              ? "      " + level.frame.name
              : "      at "
                  + new StackTraceElement(
                      level.frame.className, level.frame.name, file, level.frame.line));
    }
  }

  /** Names come from the application, so they must not reach the terminal as escape codes. */
  private void line(String text) {
    for (char letter : text.toCharArray()) {
      boolean unseen =
          Character.isISOControl(letter) || Character.getType(letter) == Character.FORMAT;
      unannounced.append(unseen ? '?' : letter);
    }
    unannounced.append(System.lineSeparator());
  }
}
