package wrench.agent.features;

import wrench.agent.output.TableSource;

/**
 * Watches the JVM for the length of one recording. It is polled on one thread and written on
 * another, so it guards its own state.
 */
public interface Monitor extends TableSource {
  long NEVER = Long.MAX_VALUE / 4;

  /** Takes its baseline, just before the recording starts. */
  default void start() {}

  /** Takes a look, quickly. Returns the nanoseconds until it wants the next. */
  default long poll(long now) {
    return NEVER;
  }

  /** Brings its figures up to date for a snapshot. The caller holds no lock. */
  default void collect() {}

  /** An interval is about to end. The caller holds no lock. */
  default void endOfInterval() {}

  /** The recording is about to end, perhaps in a full heap. The caller holds no lock. */
  default void beforeStop() {}

  /** The recording has ended, and polling with it: take a last look, and let go of the JVM. */
  default void stop() {}
}
