package wrench.agent.features.locks;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import wrench.agent.hotspot.AtomicSlot;

/** What is known of one lock. It does not keep the lock alive. */
public final class LockObject extends WeakReference<Object> {
  static final int BYTES = 128;

  public final long id;
  public final String lock;

  /** The value of an interned string or a cached box. */
  public String label;

  final int hash;
  final long firstThread;
  final AtomicSlot<Evidence> evidence = new AtomicSlot<>();
  boolean shared;
  boolean knownNotConstant;

  // Written by the thread that holds the lock.
  volatile long holder;
  int turns;
  int broadcasts;

  /** In the list of those that were collected but still have something to tell. */
  LockObject next;

  LockObject(Object lock, int hash, long id, String name, long firstThread) {
    super(lock);
    this.hash = hash;
    this.id = id;
    this.lock = name;
    this.firstThread = firstThread;
  }

  /** The evidence that could be part of a finding. */
  public List<Evidence> telling() {
    List<Evidence> telling = new ArrayList<>(0);
    for (Evidence each = evidence.get(); each != null; each = each.next) {
      if (tells(each)) {
        telling.add(each);
      }
    }
    return telling;
  }

  boolean tellsAnything() {
    Evidence each = evidence.get();
    while (each != null && !tells(each)) {
      each = each.next;
    }
    return each != null;
  }

  int count(Evidence.Act act) {
    int count = 0;
    for (Evidence each = evidence.get(); each != null; each = each.next) {
      count += act == null || each.act == act ? 1 : 0;
    }
    return count;
  }

  private boolean tells(Evidence each) {
    if (each.act == Evidence.Act.CONSTANT) {
      return count(Evidence.Act.CONSTANT) > 1;
    }
    return shared
        && (each.act == Evidence.Act.NEST
            ? each.outer.shared
            : count(Evidence.Act.CHECK_THEN_ACT) > 0);
  }
}
