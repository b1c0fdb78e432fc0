package wrench.agent.features.locks;

import java.lang.ref.WeakReference;
import wrench.agent.core.Stack;

/** One wait of one thread. Times count from the start of the recording. */
final class Block {
  static final int BYTES = 200;

  final long threadId;
  final String threadName;
  final Stack stack;
  WaitKind waiting;
  long from;
  long to;
  Integer lockId;
  Long ownerId;
  String ownerName;
  String route;
  boolean routed;
  boolean virtual;
  boolean own;
  boolean timed;
  boolean ongoing;
  Integer deadlock;

  /** Null until a second sample has seen a platform thread's wait. */
  WeakReference<Thread> thread;

  /** The first and last moments at which a sample saw it. */
  long firstSeen;

  long lastSeen;

  Block(long threadId, String threadName, WaitKind waiting, Stack stack) {
    this.threadId = threadId;
    this.threadName = threadName;
    this.waiting = waiting;
    this.stack = stack;
  }

  /** Which blocks stay when there are too many: long ones, and contention before cooperation. */
  long worth() {
    if (deadlock != null || ongoing) {
      return Long.MAX_VALUE;
    }
    return (to - from) >> (own ? 8 : waiting.competes() ? 0 : 5);
  }
}
