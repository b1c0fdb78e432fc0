package wrench.agent.features.locks;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.MemoryBudget;
import wrench.agent.hotspot.AtomicCounter;
import wrench.agent.hotspot.AtomicSlot;

/** Finds a lock's record by its identity, without a lock, in a table of fixed size. */
public final class LockObjects {
  private static final int WAYS = 8;
  private static final long MOST_EVIDENCE_BYTES = 3 << 20;

  volatile boolean overflowed;

  private final MemoryBudget budget;
  private final AtomicSlot<LockObject>[] table;
  private final AtomicSlot<LockObject> collected = new AtomicSlot<>();
  private final AtomicCounter lastId = new AtomicCounter();
  private final AtomicCounter room = new AtomicCounter();

  @SuppressWarnings("unchecked")
  LockObjects(MemoryBudget budget) {
    this.budget = budget;
    int length = Integer.highestOneBit((int) Math.min(budget.limit / 2048, 16384));
    table = (AtomicSlot<LockObject>[]) new AtomicSlot<?>[length];
    for (int i = 0; i < length; i++) {
      table[i] = new AtomicSlot<>();
    }
    budget.charge(20L * length);
    room.add(Math.min(budget.limit / 16, MOST_EVIDENCE_BYTES));
  }

  public List<LockObject> all() {
    List<LockObject> all = new ArrayList<>();
    for (AtomicSlot<LockObject> slot : table) {
      if (slot.get() != null) {
        all.add(slot.get());
      }
    }
    for (LockObject each = collected.get(); each != null; each = each.next) {
      all.add(each);
    }
    return all;
  }

  /** Null if it is new and there is no room for it. A record stays for as long as its lock. */
  LockObject find(Object lock, int hash, LockSite site, long thread) {
    while (true) {
      for (int way = 0; way < WAYS; way++) {
        LockObject known = slot(hash, way).get();
        if (known == null) {
          break;
        }
        if (known.hash == hash && known.get() == lock) {
          if (!known.shared && known.firstThread != thread) {
            known.shared = true;
          }
          return known;
        }
      }
      int way = site.newObjects < LockSite.MOST_NEW_OBJECTS ? 0 : WAYS;
      LockObject old = null;
      boolean madeMeanwhile = false;
      while (way < WAYS && (old = slot(hash, way).get()) != null) {
        Object occupant = old.get();
        madeMeanwhile = occupant == lock && old.hash == hash;
        if (occupant == null || madeMeanwhile) {
          break;
        }
        way++;
      }
      if (way == WAYS) {
        overflow();
        return null;
      }
      if (!madeMeanwhile) {
        LockObject made = new LockObject(lock, hash, lastId.add(1), site.lock, thread);
        if (slot(hash, way).swap(old, made)) {
          site.newObjects++;
          replace(old);
          return made;
        }
      }
    }
  }

  /** Takes room for one piece of evidence, if there is any. */
  boolean reserveEvidence() {
    if (room.get() < Evidence.BYTES) {
      overflow();
      return false;
    }
    take(Evidence.BYTES);
    return true;
  }

  void overflow() {
    if (!overflowed) {
      overflowed = true;
    }
  }

  private void replace(LockObject old) {
    if (old == null) {
      budget.charge(LockObject.BYTES);
    } else if (old.tellsAnything()) {
      take(LockObject.BYTES);
      do {
        old.next = collected.get();
      } while (!collected.swap(old.next, old));
    } else {
      take(-Evidence.BYTES * old.count(null));
      // Other records' evidence may still name this one, which must not hold on to yet others.
      old.evidence.swap(old.evidence.get(), null);
    }
  }

  private void take(long bytes) {
    room.add(-bytes);
    budget.charge(bytes);
  }

  private AtomicSlot<LockObject> slot(int hash, int way) {
    return table[(hash + way) & (table.length - 1)];
  }
}
