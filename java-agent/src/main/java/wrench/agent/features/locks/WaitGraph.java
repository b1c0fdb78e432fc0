package wrench.agent.features.locks;

import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.ThreadMeters;

/** Which of the waiting threads wait for each other. */
final class WaitGraph {
  private final Map<Long, Block> stuck = new HashMap<>();
  private final Map<Object, List<Block>> readers = new IdentityHashMap<>();

  /** For each wait, the waits of those who hold its lock. */
  private final Map<Block, List<Block>> holders = new LinkedHashMap<>();

  WaitGraph(Map<Long, Block> ongoing) {
    for (Block block : ongoing.values()) {
      if (mayBeStuck(block)) {
        stuck.put(block.threadId, block);
      }
    }
    for (Block block : stuck.values()) {
      holders.put(block, holdersOf(block));
    }
  }

  /** A cycle that has not been returned yet, or null. Each waits for the next one's thread. */
  List<Block> nextCycle() {
    dropDeadEnds();
    if (holders.isEmpty()) {
      return null;
    }
    List<Block> chain = new ArrayList<>();
    Block next = holders.keySet().iterator().next();
    for (; !chain.contains(next); next = waitingHolderOf(next)) {
      chain.add(next);
    }
    List<Block> cycle = chain.subList(chain.indexOf(next), chain.size());
    for (Block block : cycle) {
      holders.remove(block);
    }
    return cycle;
  }

  /**
   * The samples were taken one by one. But a thread frees no lock while it waits, so the cycle is
   * real if each is in one and the same wait before and after the holders are read.
   */
  static boolean isConfirmed(List<Block> cycle) {
    long[] ids = new long[cycle.size()];
    Object[] waits = new Object[ids.length];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = cycle.get(i).threadId;
    }
    ThreadInfo[] infos = ThreadMeters.bean().getThreadInfo(ids, 0);
    for (int i = 0; i < ids.length; i++) {
      waits[i] = identityOfWait(cycle.get(i), infos[i]);
      if (waits[i] == null) {
        return false;
      }
    }
    // With a stack, the JVM reads the monitors' owners at a safepoint.
    infos = ThreadMeters.bean().getThreadInfo(ids, 1);
    for (int i = 0; i < ids.length; i++) {
      if (!isHeldBy(cycle.get((i + 1) % ids.length), cycle.get(i), infos[i])) {
        return false;
      }
    }
    infos = ThreadMeters.bean().getThreadInfo(ids, 0);
    for (int i = 0; i < ids.length; i++) {
      if (!waits[i].equals(identityOfWait(cycle.get(i), infos[i]))) {
        return false;
      }
    }
    return true;
  }

  private static boolean mayBeStuck(Block block) {
    Thread thread = block.thread == null ? null : block.thread.get();
    return thread != null
        && block.ongoing
        && block.deadlock == null
        && block.lastSeen > block.firstSeen
        && block.waiting.competes()
        && thread.getState() == stuckState(block);
  }

  /** A tryLock with a time limit will give up, so it is in no deadlock. */
  private static Thread.State stuckState(Block block) {
    return isForMonitor(block) ? Thread.State.BLOCKED : Thread.State.WAITING;
  }

  private static boolean isForMonitor(Block block) {
    return block.waiting.kind.equals(WaitKind.MONITOR);
  }

  private static Object blockerOf(Block block) {
    Thread thread = block.thread.get();
    Object blocker = thread == null ? null : LockSupport.getBlocker(thread);
    return Integer.valueOf(System.identityHashCode(blocker)).equals(block.lockId) ? blocker : null;
  }

  private List<Block> holdersOf(Block block) {
    Object blocker = isForMonitor(block) ? null : blockerOf(block);
    Thread owner = LockQueues.ownerOf(blocker);
    if (owner == null && ReadHolds.awaitsReaders(block, blocker)) {
      return readersOf(blocker);
    }
    Block holder = stuck.get(owner == null ? block.ownerId : Long.valueOf(Fields.idOf(owner)));
    return holder == null ? List.of() : List.of(holder);
  }

  private List<Block> readersOf(Object sync) {
    List<Block> found = readers.get(sync);
    if (found == null) {
      readers.put(sync, found = new ArrayList<>());
      for (Block block : stuck.values()) {
        Thread thread = block.thread.get();
        if (thread != null && ReadHolds.holds(thread, sync)) {
          found.add(block);
        }
      }
    }
    return found;
  }

  private void dropDeadEnds() {
    for (int before = -1; before != holders.size(); ) {
      before = holders.size();
      for (Iterator<Block> all = holders.keySet().iterator(); all.hasNext(); ) {
        if (waitingHolderOf(all.next()) == null) {
          all.remove();
        }
      }
    }
  }

  private Block waitingHolderOf(Block block) {
    for (Block holder : holders.get(block)) {
      if (holders.containsKey(holder)) {
        return holder;
      }
    }
    return null;
  }

  /** What tells the wait from the thread's next one. Null if it is over. */
  private static Object identityOfWait(Block block, ThreadInfo info) {
    if (block.virtual) {
      Thread thread = block.thread.get();
      boolean waits = thread != null && thread.getState() == Thread.State.WAITING;
      return waits ? LockQueues.placeOf(thread, blockerOf(block)) : null;
    }
    boolean waits =
        info != null
            && info.getThreadState() == stuckState(block)
            && info.getLockInfo() != null
            && info.getLockInfo().getIdentityHashCode() == block.lockId;
    return waits ? info.getBlockedCount() + info.getWaitedCount() : null;
  }

  private static boolean isHeldBy(Block holder, Block block, ThreadInfo info) {
    if (isForMonitor(block)) {
      return holder != block && info != null && info.getLockOwnerId() == holder.threadId;
    }
    Object blocker = blockerOf(block);
    Thread thread = holder.thread.get();
    // A thread that has just been handed the lock is its owner, and may still seem to wait.
    return thread != null
        && ((holder != block && LockQueues.ownerOf(blocker) == thread)
            || (ReadHolds.awaitsReaders(block, blocker) && ReadHolds.holds(thread, blocker)));
  }
}
