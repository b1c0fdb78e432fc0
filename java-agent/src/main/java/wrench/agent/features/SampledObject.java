package wrench.agent.features;

import wrench.agent.core.ClassInfo;
import wrench.agent.core.Stack;

/** An object that the sampler saw being made. Times are readings of the nano clock. */
public final class SampledObject {
  public long madeAt;
  public long size;

  /** The bytes that it stands for. */
  public double weight;

  /** False until its batch of samples has been read. */
  public boolean named;

  /** Null, once it is named, if it is not the application's. */
  public Stack stack;

  public ClassInfo type;
  public String route;

  /** When it was found dead, once {@link #isHeld} is false. */
  public long diedAt;

  /** The number of the last census that has taken it into account. */
  public int countedUpTo;

  /** The sampler's number for its thread and stack. */
  public long trace;

  long handle;

  SampledObject() {}

  public boolean isHeld() {
    return handle != 0;
  }
}
