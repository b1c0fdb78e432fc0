package wrench.agent.features.sampling;

/** Why async-profiler cannot run here. The message follows "because", and names the fix. */
final class Unavailable extends Exception {
  private static final long serialVersionUID = 1;

  Unavailable(String reason) {
    super(reason, null, false, false);
  }
}
