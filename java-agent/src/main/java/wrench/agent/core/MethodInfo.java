package wrench.agent.core;

import wrench.agent.hotspot.AtomicCounter;

/** A method that the config selected. It holds names only, so its class can still be unloaded. */
public final class MethodInfo {
  public final int id;
  public final String className;
  public final String loader;
  public final String name;
  public final String descriptor;
  public final boolean constructor;

  /** {@code instrumented}, {@code skipped} or {@code sampled}. */
  public volatile String status = "skipped";

  public volatile String reason;
  public String file;
  public int firstLine;
  public int lastLine;

  /** Whether it is the JDK's, and so one that the agent itself may call. */
  public boolean ofJdk;

  /** A constructor that calls {@code this(...)}, which counts the instance. */
  public boolean delegates;

  /** A constructor whose {@code super(...)} or {@code this(...)} can throw past every probe. */
  public boolean mayAbort;

  /** The constructor's own class, once an instance has shown its size. */
  volatile ClassInfo ownClass;

  volatile int slot;

  /** Its place among the plain counters, or -1. */
  volatile int plainCounter = -1;

  /** What threads counted here when there was no memory for a tally of their own. */
  final AtomicCounter spilledCalls = new AtomicCounter();

  final AtomicCounter spilledThrown = new AtomicCounter();

  MethodInfo(int id, String className, String loader, String name, String descriptor) {
    this.id = id;
    this.className = className;
    this.loader = loader;
    this.name = name;
    this.descriptor = descriptor;
    this.constructor = name.equals("<init>");
  }

  public boolean isSkipped() {
    return status.equals("skipped");
  }
}
