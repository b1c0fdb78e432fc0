package wrench.agent.features.locks;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.SlowPath;
import wrench.agent.core.Stack;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.Fields;

/**
 * One thread's locking. Whatever takes time is done before the lock is asked for, so that holding
 * it grows by little more than two readings of the clock.
 */
final class TracedThread {
  static final int BYTES = 320;

  private static final int MOST_WALKS = 32;
  private static final int MOST_WALKS_FOR_SHARED_LOCKS = 256;

  /** A thread that waits again this soon has only tested its condition. */
  private static final long TEST_NANOS = 500_000;

  final LockTrace trace;
  final Thread thread;
  final long id;
  final boolean isMain;
  final LockUses uses = new LockUses();

  /** False if there was no memory for it; it then lasts for one probe. */
  final boolean admitted;

  /** Set if the probe has suspended the thread's counting already. */
  ThreadState suspended;

  long bytes;

  private final Holds holds = new Holds();
  private final EvidenceCollector witness = new EvidenceCollector(this, holds);
  private final String firstName;
  private LockUse waitingIn;
  private int waitingHold;
  private long waitingSince;
  private int broadcastsBefore;

  TracedThread(LockTrace trace, Thread thread, boolean admitted) {
    this.trace = trace;
    this.thread = thread;
    this.admitted = admitted;
    id = Fields.idOf(thread);
    firstName = ThreadSnapshot.nameOf(thread);
    isMain = firstName.equals("main");
  }

  String name() {
    String name = thread.getName();
    return name.length() == 0 ? firstName : name;
  }

  void charge(long more) {
    bytes += more;
    trace.recording.budget.charge(more);
  }

  /** The thread is about to ask for the lock. Returns its hold, or null if it has none. */
  Hold want(Object target, Object lock, LockForm form, int site) {
    holds.dropStale(site);
    LockUse use = use(site, form, target.getClass(), true);
    Hold hold = use == null ? null : holds.push(use, site, this);
    if (hold == null) {
      if (use != null) {
        use.acquired++;
      }
      return null;
    }
    hold.monitor = form == LockForm.BLOCK || form == LockForm.METHOD ? lock : null;
    hold.custom = form == LockForm.LOCK && lock == target && !use.site.ofJdk;
    // Hashing an object that is locked already makes the JVM inflate its monitor.
    if (form == LockForm.METHOD && use.site.newObjects >= LockSite.MOST_NEW_OBJECTS) {
      trace.objects.overflow();
    } else {
      hold.hash = System.identityHashCode(lock);
      // Such a lock may be built on its own monitor, which is another lock with another record.
      hold.object = trace.objects.find(lock, hold.custom ? ~hold.hash : hold.hash, use.site, id);
    }
    int outer = holds.indexOf(lock, hold.hash, form.isExplicit(), holds.size - 1);
    if (outer >= 0 && holds.entries[outer].wanted) {
      // That attempt threw, or is this one: a custom lock that calls its own tryLock.
      holds.remove(outer);
      outer = holds.indexOf(lock, hold.hash, true, holds.size - 1);
    }
    hold.reentered = outer >= 0;
    hold.repeated = false;
    for (int i = 0; i <= outer; i++) {
      hold.repeated |= holds.entries[i].use == use && isSameLock(holds.entries[i], hold);
    }
    LockObject object = hold.object;
    use.took(object);
    if (object != null) {
      witness.watch(hold, lock);
      hold.turnsBefore = object.turns;
    }
    hold.foundTaken =
        form == LockForm.BLOCK || hold.custom
            ? object != null && object.holder != 0 && object.holder != id
            : form.isExplicit() && !hold.reentered && JdkLocks.isTaken(lock, form == LockForm.READ);
    hold.since = System.nanoTime();
    return hold;
  }

  /** The thread has the lock that it wanted at the site, or has given up. */
  void settle(int site, boolean won) {
    int index = holds.indexOfWanted(site);
    if (index < 0) {
      return;
    }
    Hold hold = holds.entries[index];
    long now = System.nanoTime();
    if (!won || hold.foundTaken || (hold.object != null && hold.object.turns != hold.turnsBefore)) {
      hold.use.contended++;
      hold.use.waitNanos += now - hold.since;
    }
    hold.since = now;
    if (won) {
      begin(hold);
    } else {
      holds.remove(index);
    }
  }

  void begin(Hold hold) {
    hold.wanted = false;
    hold.use.acquired++;
    if (hold.object != null && hold.form() != LockForm.READ && hold.form() != LockForm.COLLECTION) {
      hold.object.holder = id;
      hold.object.turns++;
    }
  }

  void leave(int site, LockForm form) {
    release(holds.indexOf(LockOperation.method(site), form));
  }

  void unlock(Object core) {
    release(holds.indexOf(core, System.identityHashCode(core), true, holds.size));
  }

  /** A StampedLock is not re-entrant, so a second hold to write is a conversion of the first. */
  void endConvertedHold() {
    Hold top = holds.top();
    if (top != null && top.reentered && !top.wanted && top.form() == LockForm.LOCK) {
      top.reentered = false;
      release(holds.indexOf(null, top.hash, true, holds.size - 1));
    }
  }

  void startWait(Object target, Object lock, boolean explicit, int site) {
    waitingHold = holdOf(lock, explicit);
    LockUse use = useForSignal(waitingHold, target, explicit, site);
    waitingSince = System.nanoTime();
    if (use == null) {
      return;
    }
    use.waits++;
    Hold hold = waitingHold < 0 ? null : holds.entries[waitingHold];
    if (hold != null && hold.object != null) {
      use.wastedWakeups += hold.wokenAt != 0 && waitingSince - hold.wokenAt < TEST_NANOS ? 1 : 0;
      hold.wokenAt = 0;
      broadcastsBefore = hold.object.broadcasts;
      hold.object.holder = 0;
    }
    waitingIn = use;
  }

  /** A wait that throws has no probe after it, so every probe calls this first. */
  void endWait() {
    LockUse use = waitingIn;
    if (use == null) {
      return;
    }
    long now = System.nanoTime();
    waitingIn = null;
    use.waitedNanos += now - waitingSince;
    use.last = now;
    Hold hold = waitingHold < 0 ? null : holds.entries[waitingHold];
    for (int i = 0; i <= waitingHold; i++) {
      holds.entries[i].since += isSameLock(holds.entries[i], hold) ? now - waitingSince : 0;
    }
    if (hold != null && hold.object != null) {
      hold.object.holder = id;
      if (hold.object.broadcasts != broadcastsBefore) {
        use.wakeups++;
        hold.wokenAt = now;
      }
    }
  }

  void signal(Object target, Object lock, boolean explicit, boolean all, int site) {
    int index = holdOf(lock, explicit);
    LockUse use = useForSignal(index, target, explicit, site);
    if (use != null) {
      use.notifies += all ? 0 : 1;
      use.notifyAlls += all ? 1 : 0;
    }
    if (index >= 0) {
      Hold hold = holds.entries[index];
      hold.wokenAt = 0;
      if (all && hold.object != null) {
        hold.object.broadcasts++;
      }
    }
  }

  /** The current stack while the site can afford walks, and then one that was seen there before. */
  Stack stackAt(LockUse use, boolean forSharedLock) {
    LockSite site = use.site;
    if (site.walks >= (forSharedLock ? MOST_WALKS_FOR_SHARED_LOCKS : MOST_WALKS)) {
      return use.stack != null ? use.stack : site.stack;
    }
    site.walks++;
    ThreadState state = suspended != null ? suspended : SlowPath.suspend();
    try {
      Stack stack = state == null ? null : SlowPath.stackOf(state);
      site.stack = stack != null ? stack : site.stack;
      return site.stack;
    } finally {
      SlowPath.resume(state == suspended ? null : state);
    }
  }

  /** Copies of its uses, with the holds and waits that are going on. For any thread. */
  List<LockUse> snapshot(long now) {
    List<LockUse> copies = new ArrayList<>();
    Hold[] entries = holds.entries;
    int size = Math.min(holds.size, entries.length);
    LockUse waiting = waitingIn;
    int waitedFor = waitingHold;
    boolean alive = thread.isAlive();
    for (LockUse use : uses.list()) {
      LockUse copy = use.copy(name());
      if (waiting == use && alive) {
        copy.waitedNanos += Math.max(now - waitingSince, 0);
        copy.last = now;
      }
      for (int i = 0; i < size; i++) {
        Hold hold = entries[i];
        if (hold != null && hold.use == use) {
          boolean paused =
              waiting != null
                  && waitedFor >= i
                  && waitedFor < size
                  && isSameLock(hold, entries[waitedFor]);
          addUnfinished(copy, hold, paused ? waitingSince : now, alive);
        }
      }
      copies.add(copy);
    }
    return copies;
  }

  private void addUnfinished(LockUse copy, Hold hold, long until, boolean alive) {
    long nanos = Math.max(until - hold.since, 0);
    if (hold.wanted) {
      // An interrupt may have ended the attempt long ago.
      if (alive && hold.foundTaken && thread.getState() != Thread.State.RUNNABLE) {
        copy.contended++;
        copy.waitNanos += nanos;
        copy.last = until;
      }
    } else if (!alive) {
      copy.holdsUnknown |= hold.form().isExplicit();
    } else if (hold.form() != LockForm.COLLECTION && !hold.repeated) {
      copy.heldNanos += nanos;
    }
  }

  private static boolean isSameLock(Hold one, Hold other) {
    Object monitor = one.monitor;
    return other != null
        && (monitor != null
            ? monitor == other.monitor
            : other.monitor == null && one.hash == other.hash);
  }

  private int holdOf(Object lock, boolean explicit) {
    return holds.indexOf(lock, explicit ? System.identityHashCode(lock) : 0, explicit, holds.size);
  }

  /** Waits and signals count where the lock was taken, or else where they are made. */
  private LockUse useForSignal(int hold, Object target, boolean explicit, int site) {
    return hold >= 0
        ? holds.entries[hold].use
        : use(site, explicit ? LockForm.LOCK : LockForm.BLOCK, target.getClass(), false);
  }

  private void release(int index) {
    if (index < 0) {
      return;
    }
    Hold hold = holds.entries[index];
    if (!hold.wanted) {
      hold.use.last = System.nanoTime();
      hold.use.heldNanos += hold.repeated ? 0 : hold.use.last - hold.since;
      if (hold.object != null && !hold.reentered && hold.object.holder == id) {
        hold.object.holder = 0;
      }
    }
    holds.remove(index);
  }

  /** Null if there is no room for it, or the code is that of an earlier config. */
  private LockUse use(int site, LockForm form, Class<?> type, boolean acquiring) {
    int key = LockUses.key(LockOperation.method(site), form);
    LockUse use = uses.find(key, type);
    if (use != null) {
      return use;
    }
    ThreadState outer = suspended;
    suspended = outer != null ? outer : SlowPath.suspend();
    try {
      LockSite shared =
          suspended == null ? null : trace.site(LockOperation.method(site), form, type);
      if (shared != null && admitted && trace.hasRoom(LockUse.BYTES)) {
        charge(LockUse.BYTES);
        use = new LockUse(shared, firstName, System.nanoTime());
        use.key = key;
        use.type = new WeakReference<>(type);
        use.stack = stackAt(use, false);
        uses.add(use);
      } else if (shared != null && acquiring) {
        shared.spilled.add(1);
      }
      return use;
    } finally {
      SlowPath.resume(outer == null ? suspended : null);
      suspended = outer;
    }
  }
}
