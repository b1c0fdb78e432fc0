package wrench.agent.core;

/** What the probes need to know of the request that a thread serves. */
public interface Serving {
  /** A request, whose route may be known only later. */
  interface Work {
    /** Null while it is unknown. */
    String route();
  }

  /** Null outside any. */
  Work request();

  /** The stack below which the thread's work hangs, or null. */
  Stack origin();
}
