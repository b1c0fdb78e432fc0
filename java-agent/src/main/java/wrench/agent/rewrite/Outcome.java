package wrench.agent.rewrite;

/** What became of one selected method. */
public final class Outcome {
  public final String name;
  public final String descriptor;
  public final int access;
  public int id;
  public boolean skipped;

  /** Why it was skipped, or what to know about its count. */
  public String reason;

  int firstLine = Integer.MAX_VALUE;
  int lastLine = -1;
  boolean delegates;
  boolean mayAbort;

  public Outcome(int access, String name, String descriptor) {
    this.access = access;
    this.name = name;
    this.descriptor = descriptor;
  }

  public boolean isConstructor() {
    return name.equals("<init>");
  }

  void skip(String why) {
    skipped = true;
    reason = why;
  }
}
