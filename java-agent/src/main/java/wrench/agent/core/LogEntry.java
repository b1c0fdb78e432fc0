package wrench.agent.core;

/** An entry of a thread's log, whose numbers add up when threads become one. */
abstract class LogEntry extends Keyed {
  // For the thread's Ledger: the entries that may have changed, and the figures as last taken.
  boolean touched;
  LogEntry nextTouched;
  long[] taken;

  LogEntry(long key) {
    super(key);
  }

  /** Adds an entry of the same class. It allocates nothing. */
  abstract void add(LogEntry same);
}
