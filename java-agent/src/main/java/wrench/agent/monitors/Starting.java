package wrench.agent.monitors;

/** A monitor that counts from a baseline, and so must know when its window opens. */
public interface Starting extends Monitor {
  /** Called once, before the first poll. */
  void start();
}
