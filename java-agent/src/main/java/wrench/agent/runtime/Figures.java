package wrench.agent.runtime;

/** An entry of a thread's log, whose numbers add up when threads become one. */
abstract class Figures extends Keyed {
  Figures(long key) {
    super(key);
  }

  /** Adds an entry of the same class. It allocates nothing. */
  abstract void add(Figures same);
}
