package wrench.agent.config;

/** How much is recorded of each call. */
public enum Mode {
  ADAPTIVE,
  EXACT,
  COUNT,
  SAMPLE,
  OFF;

  public boolean countsCalls() {
    return this == ADAPTIVE || this == EXACT || this == COUNT;
  }

  public boolean timesCalls() {
    return this == ADAPTIVE || this == EXACT;
  }

  public boolean takesSamples() {
    return this == ADAPTIVE || this == SAMPLE;
  }
}
