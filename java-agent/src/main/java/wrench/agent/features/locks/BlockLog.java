package wrench.agent.features.locks;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import wrench.agent.core.EndedThreads;
import wrench.agent.core.Frame;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.Stack;
import wrench.agent.core.Stacks;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.ClassNames;
import wrench.agent.output.Tables;
import wrench.agent.routes.RouteBook;

/** The longest waits one by one, and the totals of all. Callers hold its monitor. */
final class BlockLog {
  private static final int MOST_ROWS = 4000;
  private static final int TOTAL_BYTES = 300;

  /** The recorder's clock and the sampler's differ a little. */
  private static final long SLACK_NANOS = 3 * Pace.MILLI;

  long leftOut;

  /** Null where nothing knows of requests. */
  RouteBook routes;

  private final MemoryBudget budget;
  private final Stacks stacks;
  private final int mostRows;
  private final List<Block> blocks = new ArrayList<>();
  private final Map<List<Object>, Total> totals = new LinkedHashMap<>();
  private Map<Long, TreeMap<Long, Block>> untimed;
  private long leastWorth;
  private int pruneAt;

  /** All of one thread's waits at one stack. */
  static final class Total {
    Integer lockId;
    boolean manyLocks;
    long first = Long.MAX_VALUE;
    long last;
    long sampled;
    long sampledNanos;
    long timed;
    long timedNanos;

    void cover(long from, long to) {
      first = Math.min(first, from);
      last = Math.max(last, to);
    }

    void sawLock(Integer id) {
      manyLocks |= lockId != null && !lockId.equals(id);
      lockId = id;
    }
  }

  BlockLog(MemoryBudget budget, Stacks stacks) {
    this.budget = budget;
    this.stacks = stacks;
    mostRows = (int) Math.min(MOST_ROWS, budget.limit / 16 / (Block.BYTES + TOTAL_BYTES));
    pruneAt = mostRows;
  }

  void add(Block block) {
    findRoute(block);
    if (block.worth() < leastWorth) {
      leftOut++;
      return;
    }
    blocks.add(block);
    budget.charge(Block.BYTES);
    if (blocks.size() >= pruneAt) {
      prune();
    }
  }

  /** Adds a wait that the recorder timed, or corrects the sample that saw it too. */
  void addTimed(Block timed) {
    Block sampled = sampleOf(timed);
    if (sampled == null) {
      add(timed);
      return;
    }
    untimed.get(timed.threadId).remove(sampled.firstSeen);
    sampled.from = timed.from;
    sampled.to = timed.to;
    if (sampled.waiting.lock.equals(VirtualBlockSampler.UNKNOWN_MONITOR)) {
      sampled.waiting = timed.waiting;
    }
    sampled.timed = true;
    sampled.ongoing = false;
    if (sampled.ownerId == null) {
      sampled.ownerId = timed.ownerId;
      sampled.ownerName = timed.ownerName;
    }
  }

  void endOfBatch() {
    untimed = null;
  }

  Total totalOf(Block block) {
    return totalOf(block.threadName, block);
  }

  /** As room runs out, first threads, then callers, and then stacks are no longer told apart. */
  Total totalOf(String thread, Block block) {
    findRoute(block);
    List<Object> key = key(thread, block, block.stack);
    if (!totals.containsKey(key) && totals.size() >= mostRows / 2) {
      key = key(EndedThreads.pattern(thread), block, block.stack);
    }
    if (!totals.containsKey(key) && totals.size() >= mostRows * 3 / 4) {
      key = key(EndedThreads.pattern(thread), block, withoutCallers(block.stack));
    }
    if (!totals.containsKey(key) && totals.size() >= mostRows) {
      key = key(EndedThreads.OTHERS, block, null);
    }
    Total total = totals.get(key);
    if (total == null) {
      totals.put(key, total = new Total());
      budget.charge(TOTAL_BYTES);
    }
    return total;
  }

  /** Up to the method that wanted the lock. Recursion can give that thousands of stacks. */
  private Stack withoutCallers(Stack stack) {
    List<Frame> frames = new ArrayList<>();
    for (Stack level = stack; level != null; level = level.parent) {
      frames.add(level.frame);
      String owner = level.frame.className;
      if (level.parent != null && !ClassNames.isJdk(owner)) {
        return stacks.of(frames, true);
      }
    }
    return stack;
  }

  void write(Tables tables) {
    tables.table(
        "blocks",
        "recording",
        "time_ns",
        "wait_ns",
        "thread_id",
        "thread_name",
        "kind",
        "lock",
        "lock_id",
        "owner_id",
        "owner_name",
        "stack",
        "timed",
        "ongoing",
        "own",
        "deadlock",
        "route");
    for (Block block : blocks) {
      tables.row(
          0,
          block.from,
          block.to - block.from,
          block.threadId,
          block.threadName,
          block.waiting.kind,
          block.waiting.lock,
          block.lockId,
          block.ownerId,
          block.ownerName,
          block.stack,
          block.timed,
          block.ongoing,
          block.own,
          block.deadlock,
          block.route);
    }
    tables.table(
        "lock_waits",
        "recording",
        "thread_name",
        "kind",
        "lock",
        "stack",
        "lock_id",
        "first_ns",
        "last_ns",
        "sampled",
        "sampled_ns",
        "timed",
        "timed_ns",
        "virtual",
        "route");
    for (Map.Entry<List<Object>, Total> entry : totals.entrySet()) {
      List<Object> key = entry.getKey();
      Total total = entry.getValue();
      tables.row(
          0,
          key.get(0),
          key.get(1),
          key.get(2),
          key.get(3),
          total.manyLocks ? null : total.lockId,
          total.first,
          total.last,
          total.sampled,
          total.sampledNanos,
          total.timed,
          total.timedNanos,
          key.get(4),
          key.get(5));
    }
  }

  /** A sampled wait is going on now. The recorder tells of one seconds later. */
  private void findRoute(Block block) {
    if (routes != null && !block.routed) {
      block.routed = true;
      block.route =
          block.timed
              ? routes.routeAfter(block.threadId, (block.from + block.to) / 2)
              : routes.routeOf(block.threadId);
    }
  }

  private static List<Object> key(String thread, Block block, Stack stack) {
    return Arrays.asList(
        thread, block.waiting.kind, block.waiting.lock, stack, block.virtual, block.route);
  }

  /** The sampled block that is the same wait, or null. */
  Block sampleOf(Block timed) {
    if (untimed == null) {
      untimed = new HashMap<>();
      for (Block block : blocks) {
        if (!block.timed && block.deadlock == null) {
          untimed.putIfAbsent(block.threadId, new TreeMap<>());
          untimed.get(block.threadId).put(block.firstSeen, block);
        }
      }
    }
    TreeMap<Long, Block> ofThread = untimed.get(timed.threadId);
    Map.Entry<Long, Block> seen =
        ofThread == null ? null : ofThread.floorEntry(timed.to + SLACK_NANOS);
    for (; seen != null; seen = ofThread.lowerEntry(seen.getKey())) {
      Block block = seen.getValue();
      if (block.to < timed.from - SLACK_NANOS) {
        break;
      }
      if (block.waiting.kind.equals(timed.waiting.kind)
          && block.lastSeen <= timed.to + SLACK_NANOS
          && block.lastSeen - block.firstSeen <= 2 * (timed.to - timed.from)) {
        return block;
      }
    }
    return null;
  }

  private void prune() {
    long[] worths = new long[blocks.size()];
    for (int i = 0; i < worths.length; i++) {
      worths[i] = blocks.get(i).worth();
    }
    Arrays.sort(worths);
    long median = worths[worths.length / 2];
    List<Block> kept = new ArrayList<>();
    for (Block block : blocks) {
      if (block.worth() > median || block.worth() == Long.MAX_VALUE) {
        kept.add(block);
      }
    }
    leastWorth = median == Long.MAX_VALUE ? leastWorth : median;
    leftOut += blocks.size() - kept.size();
    budget.charge((long) Block.BYTES * (kept.size() - blocks.size()));
    blocks.clear();
    blocks.addAll(kept);
    pruneAt = Math.max(mostRows, kept.size() + mostRows / 2);
  }
}
