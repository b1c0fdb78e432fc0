package wrench.agent.features.locks;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.core.AgentThread;
import wrench.agent.core.EndedThreads;
import wrench.agent.core.Recording;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.VirtualThreads;

/**
 * Finds the virtual threads that are waiting now. The JVM's thread bean does not know them, and the
 * flight recorder has no event for one that leaves its carrier. A bounded number of waits are
 * followed to their end; the time of the others is scaled up from a random subset. Callers hold the
 * log's monitor.
 */
final class VirtualBlockSampler {
  /** The JVM does not say which monitor a virtual thread waits to enter. */
  static final String UNKNOWN_MONITOR = "[monitor]";

  private static final int MOST_LISTED = 512;
  private static final int MOST_FOLLOWED = 512;
  private static final int MOST_STACKS_AT_ONCE = 64;
  private static final int STACKS_CHECKED_AT_ONCE = 4;

  /** The most virtual threads that were alive at once. */
  long mostAlive;

  /** Whether any total was scaled up from a subset. */
  boolean scaled;

  private final Recording recording;
  private final BlockLog log;

  /** The wait whose stack is oldest comes first. */
  private final Map<Thread, Wait> followed = new LinkedHashMap<>();

  /** Listed threads whose waits are of no interest, so that they need no second stack. */
  private Map<Thread, Object> dull = new IdentityHashMap<>();

  private long sampledAt;
  private long samples;
  private long sampledNanos;

  private static final class Wait {
    Object awaited;

    /** Its place in the lock's queue, or null. Only that tells it from the thread's next wait. */
    Object place;

    Block block;
    BlockLog.Total total;
  }

  VirtualBlockSampler(Recording recording, BlockLog log) {
    this.recording = recording;
    this.log = log;
  }

  void sample() {
    VirtualThreads listed = VirtualThreads.some(MOST_LISTED);
    long at = recording.elapsedNanos();
    long elapsed = at - sampledAt;
    sampledAt = at;
    if (listed.total == 0 && followed.isEmpty() && dull.isEmpty()) {
      return;
    }
    mostAlive = Math.max(mostAlive, listed.total);
    samples++;
    sampledNanos += elapsed;
    follow(at, elapsed);
    List<Thread> fresh = freshWaiters(listed.threads);
    int walked = Math.min(fresh.size(), MOST_STACKS_AT_ONCE);
    for (Thread thread : fresh.subList(0, walked)) {
      begin(thread, listed.weight() * fresh.size() / walked, at, elapsed);
    }
  }

  /** The waits that it follows, by thread. */
  Map<Long, Block> ongoing() {
    Map<Long, Block> blocks = new HashMap<>();
    for (Wait wait : followed.values()) {
      blocks.put(wait.block.threadId, wait.block);
    }
    return blocks;
  }

  long meanGap() {
    return sampledNanos / Math.max(samples, 1);
  }

  /** Lets go of the application's threads and locks. */
  void release() {
    followed.clear();
    dull.clear();
  }

  private void follow(long at, long elapsed) {
    List<Thread> checked = new ArrayList<>();
    for (Iterator<Map.Entry<Thread, Wait>> all = followed.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Thread, Wait> next = all.next();
      Thread thread = next.getKey();
      Wait wait = next.getValue();
      boolean goesOn =
          wait.place == null
              ? awaitedBy(thread) == wait.awaited
              : LockQueues.waiterAt(wait.place) == thread;
      if (goesOn && wait.place == null && checked.size() < STACKS_CHECKED_AT_ONCE) {
        checked.add(thread);
        goesOn = recording.stacks.of(thread.getStackTrace()) == wait.block.stack;
      }
      // It ended at some time since the last sample.
      long nanos = goesOn ? elapsed : elapsed / 2;
      credit(wait.total, nanos, at - elapsed, at - elapsed + nanos);
      if (wait.block.ongoing) {
        wait.block.to = at - elapsed + nanos;
        wait.block.lastSeen = goesOn ? at : wait.block.lastSeen;
        wait.block.ongoing = goesOn;
      }
      if (!goesOn) {
        all.remove();
      }
    }
    for (Thread thread : checked) {
      Wait wait = followed.remove(thread);
      if (wait != null) {
        followed.put(thread, wait);
      }
    }
  }

  private List<Thread> freshWaiters(List<Thread> threads) {
    List<Thread> fresh = new ArrayList<>();
    Map<Thread, Object> stillDull = new IdentityHashMap<>();
    for (Thread thread : threads) {
      Object awaited = followed.containsKey(thread) ? null : awaitedBy(thread);
      if (awaited != null && awaited == dull.get(thread)) {
        stillDull.put(thread, awaited);
      } else if (awaited != null) {
        fresh.add(thread);
      }
    }
    dull = stillDull;
    return fresh;
  }

  /** The thread stands for {@code weight} waiting threads, itself included. */
  private void begin(Thread thread, double weight, long at, long elapsed) {
    Object awaited = awaitedBy(thread);
    StackTraceElement[] stack = thread.getStackTrace();
    if (awaited == null || awaitedBy(thread) != awaited) {
      return;
    }
    boolean entering = awaited == UNKNOWN_MONITOR;
    Thread owner = LockQueues.ownerOf(awaited);
    WaitKind waiting =
        entering
            ? WaitKind.toEnter(UNKNOWN_MONITOR, new TraceFrames(stack))
            : WaitKind.on(awaited.getClass().getName(), owner != null, new TraceFrames(stack));
    if (waiting.kind == null || waiting.kind.equals(WaitKind.IDLE) || waiting.insideAgent) {
      dull.put(thread, awaited);
      return;
    }
    if (owner != null && AgentThread.isOwn(owner)) {
      return;
    }
    String name = ThreadSnapshot.nameOf(thread);
    Block block = new Block(Fields.idOf(thread), name, waiting, recording.stacks.of(stack));
    block.virtual = true;
    block.thread = new WeakReference<>(thread);
    block.lockId = entering ? null : System.identityHashCode(awaited);
    // Waits for a signal can last for ever, and must leave room for contention.
    boolean follows = followed.size() < (waiting.competes() ? MOST_FOLLOWED : MOST_FOLLOWED / 2);
    long unfollowedNanos = Math.round((follows ? weight - 1 : weight) * elapsed);
    if (unfollowedNanos > 0) {
      BlockLog.Total others = log.totalOf(EndedThreads.pattern(name), block);
      others.sawLock(block.lockId);
      credit(others, unfollowedNanos, at - elapsed, at);
      scaled = true;
    }
    if (follows) {
      if (waiting.competes() && owner != null && owner != thread) {
        block.ownerId = Fields.idOf(owner);
        block.ownerName = ThreadSnapshot.nameOf(owner);
      }
      startFollowing(thread, awaited, block, at - elapsed / 2, at);
    }
  }

  private void startFollowing(Thread thread, Object awaited, Block block, long from, long at) {
    block.from = from;
    block.to = block.firstSeen = block.lastSeen = at;
    block.ongoing = true;
    Wait wait = new Wait();
    wait.awaited = awaited;
    wait.place = LockQueues.placeOf(thread, awaited);
    wait.block = block;
    wait.total = log.totalOf(block);
    wait.total.sampled++;
    wait.total.sawLock(block.lockId);
    credit(wait.total, at - from, from, at);
    followed.put(thread, wait);
    log.add(block);
  }

  private static void credit(BlockLog.Total total, long nanos, long from, long to) {
    total.sampledNanos += nanos;
    total.cover(from, to);
  }

  /** Null if the thread waits for nothing that is worth a stack. */
  private static Object awaitedBy(Thread thread) {
    Thread.State state = thread.getState();
    if (state == Thread.State.BLOCKED) {
      return UNKNOWN_MONITOR;
    }
    Object blocker = state == Thread.State.RUNNABLE ? null : LockSupport.getBlocker(thread);
    return blocker != null && WaitKind.mayMatter(blocker) ? blocker : null;
  }
}
