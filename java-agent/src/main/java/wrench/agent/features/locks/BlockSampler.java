package wrench.agent.features.locks;

import java.lang.management.ThreadInfo;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.ThreadMeters;

/**
 * Finds the platform threads that are waiting now. Only a wait that it has not seen before needs a
 * stack, and so a safepoint. It sees what the flight recorder cannot: waits that have not ended,
 * the owner of an explicit lock, and the time before the recorder is up. Callers hold the log's
 * monitor.
 */
final class BlockSampler {
  /** Samples grow rarer once stacks stop the application for more than one part in this many. */
  private static final int THRIFT = 200;

  private static final long MOST_CREDIT_NANOS = 30 * Pace.MILLI;
  private static final long LONGEST_GAP_NANOS = 100 * Pace.MILLI;
  private static final int MOST_STACKS_AT_ONCE = 256;

  /** How often it saw the application's threads compete for a lock, since this was last reset. */
  long contendedBlocks;

  private final Recording recording;
  private final BlockLog log;
  private Map<Long, Wait> waits = new HashMap<>();
  private long sampledAt;
  private long samples;
  private int turn;
  private long credit = MOST_CREDIT_NANOS;

  /** A thread's latest wait. One of no interest is remembered so that it needs no second stack. */
  private static final class Wait {
    long count;
    int lockId;
    boolean dull;
    Block block;
    BlockLog.Total total;
  }

  BlockSampler(Recording recording, BlockLog log) {
    this.recording = recording;
    this.log = log;
  }

  void sample(boolean regardlessOfCost) {
    long at = recording.elapsedNanos();
    long elapsed = at - sampledAt;
    if (!regardlessOfCost && credit + elapsed / THRIFT < 0 && elapsed < LONGEST_GAP_NANOS) {
      return;
    }
    credit = Math.max(Math.min(credit + elapsed / THRIFT, MOST_CREDIT_NANOS), -MOST_CREDIT_NANOS);
    Map<Long, Wait> next = new HashMap<>();
    List<Long> fresh = new ArrayList<>();
    for (Thread thread : PlatformThreads.all()) {
      Long id = Fields.idOf(thread);
      Wait known = waits.get(id);
      int lockId = lockAwaited(thread, known);
      boolean goesOn = known != null && lockId == known.lockId && (known.dull || isSame(id, known));
      if (goesOn) {
        extend(known, at, elapsed);
        if (!known.dull && known.block.thread == null) {
          known.block.thread = new WeakReference<>(thread);
        }
      } else if (lockId != 0) {
        AgentThread.noteIfOwn(thread);
        fresh.add(id);
      }
      if (goesOn || (known != null && known.dull)) {
        next.put(id, waits.remove(id));
      }
    }
    for (Wait over : waits.values()) {
      if (!over.dull && over.block.ongoing) {
        over.block.ongoing = false;
        over.block.to = Math.max(over.block.to, at - elapsed / 2);
      }
    }
    waits = next;
    walk(fresh, at, elapsed);
    sampledAt = at;
    samples++;
  }

  /** Many threads, or a busy machine, make this longer than the period that was asked for. */
  long meanGap() {
    return sampledAt / Math.max(samples, 1);
  }

  /** The waits that the last sample found, by thread. */
  Map<Long, Block> ongoing() {
    Map<Long, Block> blocks = new HashMap<>();
    for (Wait wait : waits.values()) {
      if (!wait.dull && wait.block.ongoing) {
        blocks.put(wait.block.threadId, wait.block);
      }
    }
    return blocks;
  }

  /** The identity hash of what the thread waits for, or 0 if that is nothing worth a stack. */
  private static int lockAwaited(Thread thread, Wait known) {
    Thread.State state = thread.getState();
    if (state == Thread.State.RUNNABLE || thread == Thread.currentThread()) {
      return 0;
    }
    Object blocker = state == Thread.State.BLOCKED ? null : LockSupport.getBlocker(thread);
    if (blocker != null) {
      return WaitKind.mayMatter(blocker) ? System.identityHashCode(blocker) : 0;
    }
    ThreadInfo info = ThreadMeters.bean().getThreadInfo(Fields.idOf(thread));
    int id = info == null || info.getLockInfo() == null ? 0 : lockIdOf(info);
    // To enter a monitor is another matter than to wait on it.
    boolean changed = known != null && known.dull && id == known.lockId;
    return changed && state == Thread.State.BLOCKED ? ~id : id;
  }

  private static boolean isSame(long threadId, Wait known) {
    ThreadInfo info = ThreadMeters.bean().getThreadInfo(threadId);
    if (info == null || countOf(info) != known.count) {
      return false;
    }
    if (known.block.ongoing) {
      noteOwner(known.block, info);
    }
    return true;
  }

  private void walk(List<Long> threads, long at, long elapsed) {
    if (threads.isEmpty()) {
      return;
    }
    // Too many take turns, or a busy pool would hide the deadlock of threads listed after it.
    long[] ids = new long[Math.min(threads.size(), MOST_STACKS_AT_ONCE)];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = threads.get((turn + i) % threads.size());
    }
    turn = (turn + ids.length) % threads.size();
    long start = System.nanoTime();
    ThreadInfo[] infos = ThreadMeters.bean().getThreadInfo(ids, recording.stacks.depthLimit + 32);
    credit -= System.nanoTime() - start;
    long seen = recording.elapsedNanos();
    for (ThreadInfo info : infos) {
      if (info != null
          && info.getLockInfo() != null
          && info.getThreadState() != Thread.State.RUNNABLE) {
        Wait wait = begin(info, at - elapsed / 2, seen);
        waits.put(info.getThreadId(), wait);
        extend(wait, seen, elapsed);
      }
    }
  }

  private Wait begin(ThreadInfo info, long from, long seen) {
    StackTraceElement[] stack = info.getStackTrace();
    String lock = info.getLockInfo().getClassName();
    WaitKind waiting =
        info.getThreadState() == Thread.State.BLOCKED
            ? WaitKind.toEnter(lock, new TraceFrames(stack))
            : WaitKind.on(lock, info.getLockOwnerId() >= 0, new TraceFrames(stack));
    boolean own = waiting.insideAgent || AgentThread.isOwn(info.getThreadId());
    Wait wait = new Wait();
    wait.count = countOf(info);
    wait.lockId = lockIdOf(info);
    wait.dull = true;
    if (waiting.kind == null || (own && !waiting.competes())) {
      return wait;
    }
    Block block =
        new Block(info.getThreadId(), info.getThreadName(), waiting, recording.stacks.of(stack));
    block.from = from;
    block.firstSeen = seen;
    block.lockId = wait.lockId;
    block.ongoing = true;
    block.own = own;
    noteOwner(block, info);
    wait.block = block;
    wait.dull = waiting.kind.equals(WaitKind.IDLE);
    if (!block.own) {
      wait.total = log.totalOf(block);
      wait.total.sampled++;
      contendedBlocks += waiting.competes() ? 1 : 0;
      wait.total.sawLock(block.lockId);
    }
    if (!wait.dull) {
      log.add(block);
    }
    return wait;
  }

  private void extend(Wait wait, long at, long elapsed) {
    if (wait.total != null) {
      wait.total.sampledNanos += elapsed;
      wait.total.cover(Math.max(at - elapsed, 0), at);
    }
    if (wait.block != null && wait.block.ongoing) {
      wait.block.to = at;
      wait.block.lastSeen = at;
    }
  }

  private static void noteOwner(Block block, ThreadInfo info) {
    long owner = info.getLockOwnerId();
    if (block.waiting.competes() && owner >= 0 && owner != block.threadId) {
      block.ownerId = owner;
      block.ownerName = info.getLockOwnerName();
      block.own |= AgentThread.isOwn(owner);
    }
  }

  private static long countOf(ThreadInfo info) {
    return info.getBlockedCount() + info.getWaitedCount();
  }

  private static int lockIdOf(ThreadInfo info) {
    return info.getLockInfo().getIdentityHashCode();
  }
}
