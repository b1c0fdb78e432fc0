package wrench.agent.features.locks;

import wrench.agent.core.SlowPath;
import wrench.agent.core.ThreadState;
import wrench.agent.features.locks.Evidence.Act;

/**
 * Notes what a thread does that a finding could rest on. What a lock's evidence shows already costs
 * only a comparison, so a steady program allocates and walks nothing here.
 */
final class EvidenceCollector {
  private static final int MOST_OF_A_LOCK = 48;
  private static final int THREADS_ENOUGH = 3;
  private static final int LONGEST_LABEL = 40;

  private final TracedThread thread;
  private final Holds holds;

  EvidenceCollector(TracedThread thread, Holds holds) {
    this.thread = thread;
    this.holds = holds;
  }

  /** The hold is the thread's innermost, and has a record. */
  void watch(Hold hold, Object lock) {
    int operation = LockOperation.of(hold.site);
    if (holds.size > 1 && !hold.reentered && !givesUp(operation)) {
      watchOrder(hold);
    }
    if (hold.form() == LockForm.COLLECTION) {
      watchCollection(hold, lock, operation == LockOperation.CHANGE_COLLECTION);
    } else if (lock instanceof String || isBox(lock)) {
      watchConstant(hold, lock);
    }
  }

  private void watchOrder(Hold inner) {
    for (int i = 0; i < holds.size; i++) {
      if (holds.entries[i].object == null) {
        // It may be the outer lock that makes this order safe.
        return;
      }
    }
    for (int i = 0; i < holds.size - 1 && inner.gate() != 0; i++) {
      Hold outer = holds.entries[i];
      // Any thread may release a StampedLock, so this one's hold of it is not certain.
      boolean certain = outer.form() != LockForm.LOCK || JdkLocks.knowsOwner(outer.object.get());
      if (outer.gate() != 0 && !outer.reentered && certain) {
        note(Act.NEST, inner, outer);
      }
    }
  }

  private void watchCollection(Hold call, Object mutex, boolean changes) {
    for (int i = 0; i < holds.size - 1; i++) {
      Hold outer = holds.entries[i];
      if (!changes) {
        boolean guards = !outer.wanted && outer.form() != LockForm.COLLECTION;
        outer.checked = guards && !call.reentered ? call.object : null;
      } else if (outer.checked == call.object && !Thread.holdsLock(mutex)) {
        note(Act.CHECK_THEN_ACT, call, outer);
        break;
      }
    }
    boolean settingUp =
        !call.object.shared && (thread.isMain || call.use.site.method.name.charAt(0) == '<');
    if (changes && !settingUp) {
      note(Act.CHANGE, call, null);
    }
  }

  private void watchConstant(Hold hold, Object lock) {
    LockObject object = hold.object;
    if (object.label == null && !object.knownNotConstant) {
      ThreadState suspended = SlowPath.suspend();
      try {
        object.label = labelIfConstant(lock);
        object.knownNotConstant = object.label == null;
      } finally {
        SlowPath.resume(suspended);
      }
    }
    if (object.label != null) {
      note(Act.CONSTANT, hold, null);
    }
  }

  private void note(Act act, Hold hold, Hold outer) {
    LockObject outerObject = act == Act.NEST ? outer.object : null;
    int all = 0;
    int alike = 0;
    for (Evidence known = hold.object.evidence.get(); known != null; known = known.next) {
      all += known.act == act ? 1 : 0;
      if (known.act == act && known.outer == outerObject && covers(known, hold)) {
        if (act == Act.CONSTANT || known.threadId == thread.id || ++alike == THREADS_ENOUGH) {
          return;
        }
      }
    }
    if (all >= MOST_OF_A_LOCK) {
      thread.trace.objects.overflow();
    } else if (thread.trace.objects.reserveEvidence()) {
      Evidence evidence = describe(act, hold);
      evidence.outer = outerObject;
      evidence.outerStack = outer == null ? null : outer.use.stack;
      do {
        evidence.next = hold.object.evidence.get();
      } while (!hold.object.evidence.swap(evidence.next, evidence));
    }
  }

  /** Whether the known act was guarded by no lock that does not guard this one too. */
  private boolean covers(Evidence known, Hold hold) {
    if (known.act == Act.CONSTANT) {
      return known.site.owner.equals(hold.use.site.owner);
    }
    for (int k = 0; k < known.heldIds.length; k++) {
      boolean heldNow = false;
      for (int i = 0; i < holds.size - 1 && !heldNow; i++) {
        Hold held = holds.entries[i];
        heldNow =
            known.act == Act.NEST
                ? known.heldIds[k] == 0 || known.heldIds[k] == held.gate()
                : known.heldLocks[k].equals(held.use.site.lock);
      }
      if (!heldNow) {
        return false;
      }
    }
    return true;
  }

  private Evidence describe(Act act, Hold hold) {
    Evidence evidence = new Evidence();
    evidence.act = act;
    evidence.site = hold.use.site;
    evidence.threadId = thread.id;
    evidence.threadName = thread.name();
    evidence.stack = thread.stackAt(hold.use, hold.object.shared);
    evidence.heldIds = new long[holds.size - 1];
    evidence.heldLocks = new String[holds.size - 1];
    for (int i = 0; i < holds.size - 1; i++) {
      evidence.heldIds[i] = holds.entries[i].gate();
      evidence.heldLocks[i] = holds.entries[i].use.site.lock;
    }
    return evidence;
  }

  private static boolean givesUp(int operation) {
    return operation == LockOperation.TRY_LOCK || operation == LockOperation.CONVERT_STAMP;
  }

  private static boolean isBox(Object lock) {
    return lock instanceof Number || lock instanceof Boolean || lock instanceof Character;
  }

  private static String labelIfConstant(Object lock) {
    if (lock instanceof String) {
      String text = (String) lock;
      // Interning the lock itself would make it the constant.
      if (new String(text).intern() != lock) {
        return null;
      }
      boolean cut = text.length() > LONGEST_LABEL;
      return '"' + (cut ? text.substring(0, LONGEST_LABEL) + "..." : text) + '"';
    }
    return cachedBox(lock) == lock ? lock.getClass().getSimpleName() + ' ' + lock : null;
  }

  private static Object cachedBox(Object box) {
    if (box instanceof Integer) {
      return Integer.valueOf(((Integer) box).intValue());
    } else if (box instanceof Long) {
      return Long.valueOf(((Long) box).longValue());
    } else if (box instanceof Short) {
      return Short.valueOf(((Short) box).shortValue());
    } else if (box instanceof Byte) {
      return Byte.valueOf(((Byte) box).byteValue());
    } else if (box instanceof Character) {
      return Character.valueOf(((Character) box).charValue());
    }
    return box instanceof Boolean ? Boolean.valueOf(((Boolean) box).booleanValue()) : null;
  }
}
