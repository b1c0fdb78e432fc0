package wrench.agent.features.locks;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wrench.agent.core.Stack;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.ThreadMeters;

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
    Set<Block> visited = new HashSet<>();
    for (Block first : ongoing.values()) {
      List<Block> chain = new ArrayList<>();
      Block next = first;
      for (; mayBeStuck(next) && visited.add(next); next = ongoing.get(next.ownerId)) {
        chain.add(next);
      }
      int start = chain.indexOf(next);
      if (start >= 0 && isConfirmed(chain.subList(start, chain.size()))) {
        record(chain.subList(start, chain.size()));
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

  private static boolean mayBeStuck(Block block) {
    return block != null
        && block.ownerId != null
        && block.deadlock == null
        && block.lastSeen > block.firstSeen;
  }

  /** The samples were taken one by one. This looks at all of the threads in one safepoint. */
  private static boolean isConfirmed(List<Block> cycle) {
    long[] ids = new long[cycle.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = cycle.get(i).threadId;
    }
    return isCycle(cycle, ThreadMeters.bean().getThreadInfo(ids, 0))
        && isCycle(cycle, ThreadMeters.bean().getThreadInfo(ids, 1));
  }

  private static boolean isCycle(List<Block> cycle, ThreadInfo[] infos) {
    for (int i = 0; i < infos.length; i++) {
      Block block = cycle.get(i);
      // A tryLock with a time limit will give up, so it is in no deadlock.
      Thread.State stuck =
          block.waiting.kind.equals(WaitKind.MONITOR) ? Thread.State.BLOCKED : Thread.State.WAITING;
      if (infos[i] == null
          || infos[i].getThreadState() != stuck
          || infos[i].getLockOwnerId() != block.ownerId
          || infos[i].getLockInfo().getIdentityHashCode() != block.lockId) {
        return false;
      }
    }
    return true;
  }

  private void record(List<Block> cycle) {
    found++;
    for (Block block : cycle) {
      block.deadlock = found;
    }
    if (found <= MOST_ANNOUNCED) {
      foundAt = System.nanoTime();
      writesSince = 0;
      line("wrench: deadlock: " + cycle.size() + " threads wait for each other");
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
