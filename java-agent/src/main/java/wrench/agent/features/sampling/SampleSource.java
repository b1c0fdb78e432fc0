package wrench.agent.features.sampling;

import wrench.agent.features.Monitor;

/** Where samples come from. It hands them to the {@link SampleLog} that it was made with. */
interface SampleSource extends Monitor {
  /** As the profile names it. */
  String name();

  /** Whether it sees inlined frames, given {@code -XX:+DebugNonSafepoints}. */
  boolean isUnbiased();
}
