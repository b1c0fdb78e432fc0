package wrench.agent.core;

/** An entry of a thread's log, whose numbers add up when threads become one. */
abstract class LogEntry extends Keyed {
  LogEntry(long key) {
    super(key);
  }

  /** Adds an entry of the same class. It allocates nothing. */
  abstract void add(LogEntry same);
}
