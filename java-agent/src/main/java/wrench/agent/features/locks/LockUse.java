package wrench.agent.features.locks;

import java.lang.ref.WeakReference;
import wrench.agent.core.Stack;

/** One thread's figures at one site. Only that thread writes them, until it ends. */
public final class LockUse {
  static final int BYTES = 220;

  private static final long MANY = -1;

  public final LockSite site;
  public String threadName;
  public int members = 1;
  public Stack stack;

  /** The number of the only lock object that it took; not above 0 if there is no such one. */
  public long object;

  public long first;
  public long last;
  public long acquired;
  public long contended;
  public long waitNanos;
  public long heldNanos;

  /** Whether some release was not seen. */
  public boolean holdsUnknown;

  public long waits;
  public long waitedNanos;
  public long wakeups;
  public long wastedWakeups;
  public long notifies;
  public long notifyAlls;

  // For its thread's table.
  int key;
  WeakReference<Class<?>> type;

  LockUse(LockSite site, String threadName, long now) {
    this.site = site;
    this.threadName = threadName;
    first = now;
    last = now;
  }

  void took(LockObject taken) {
    noteObject(taken == null ? MANY : taken.id);
  }

  LockUse copy(String name) {
    LockUse copy = new LockUse(site, name, first);
    copy.members = 0;
    copy.add(this);
    return copy;
  }

  void add(LockUse other) {
    members += other.members;
    stack = stack == null ? other.stack : stack;
    if (other.object != 0) {
      noteObject(other.object);
    }
    first = other.first - first < 0 ? other.first : first;
    last = other.last - last > 0 ? other.last : last;
    acquired += other.acquired;
    contended += other.contended;
    waitNanos += other.waitNanos;
    heldNanos += other.heldNanos;
    holdsUnknown |= other.holdsUnknown;
    waits += other.waits;
    waitedNanos += other.waitedNanos;
    wakeups += other.wakeups;
    wastedWakeups += other.wastedWakeups;
    notifies += other.notifies;
    notifyAlls += other.notifyAlls;
  }

  private void noteObject(long id) {
    object = object == 0 || object == id ? id : MANY;
  }
}
