package wrench.agent.features.locks;

/** How a lock is taken. */
public enum LockForm {
  BLOCK("block"),
  METHOD("method"),
  COLLECTION("collection"),
  LOCK("lock"),
  READ("read");

  public final String label;

  LockForm(String label) {
    this.label = label;
  }

  /** Whether the code that releases it may be anywhere, and so may have no probe. */
  boolean isExplicit() {
    return this == LOCK || this == READ;
  }
}
