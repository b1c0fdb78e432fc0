package wrench.agent.monitors;

/**
 * Something that watches the JVM for the length of one recording. It is polled on one thread and
 * written on another, which holds the recording's lock, so it guards its own state.
 */
public interface Monitor {
  /** Takes a look, quickly. Returns the nanoseconds until it wants the next. */
  long poll(long now);

  /** The recording has ended, and polling with it: take a last look, and let go of the JVM. */
  default void stop() {}

  /** Adds its tables to a snapshot or to the final profile. */
  default void write(Tables tables) {}
}
