package wrench.agent.features.locks;

import java.util.Properties;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import wrench.agent.boot.WrenchProbe0Locks;
import wrench.agent.core.SlowPath;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.Fields;

/** Takes each lock probe to the current thread's record. */
public final class LockTracer extends WrenchProbe0Locks {
  private static final Class<?> STAMPED_READ_VIEW = new StampedLock().asReadLock().getClass();

  static {
    // A probe that loaded one of these could be called again by the class loader.
    Class<?>[] needed = {
      LockOperation.class,
      LockForm.class,
      Hold.class,
      Holds.class,
      LockUse.class,
      LockUses.class,
      LockSite.class,
      LockObject.class,
      Evidence.class,
      Evidence.Act.class,
      EvidenceCollector.class,
      JdkLocks.class,
      Condition.class,
      Lock.class,
      Properties.class
    };
    for (Class<?> type : needed) {
      try {
        Class.forName(type.getName(), true, type.getClassLoader());
      } catch (ClassNotFoundException impossible) {
        throw new IllegalStateException(impossible);
      }
    }
  }

  private final LockTrace trace;

  private LockTracer(LockTrace trace) {
    this.trace = trace;
  }

  /** Null makes the probes do nothing. */
  public static void activate(LockTrace trace) {
    sink = trace == null ? null : new LockTracer(trace);
  }

  @Override
  protected Object onBefore(Object target, int site) {
    long id = Fields.idOf(Thread.currentThread());
    TracedThread thread = trace.cached(id);
    ThreadState suspended = null;
    try {
      // The agent itself uses the JDK's classes, and their locking is then not the application's.
      if (thread == null || LockOperation.isInJdk(site)) {
        if ((suspended = SlowPath.suspend()) == null) {
          return null;
        }
        thread = trace.current(id);
        thread.suspended = suspended;
      }
      thread.endWait();
      return dispatch(thread, target, site) ? thread : null;
    } catch (RuntimeException | LinkageError fault) {
      trace.failed(fault);
      return null;
    } finally {
      if (suspended != null) {
        if (thread != null) {
          thread.suspended = null;
        }
        SlowPath.resume(suspended);
      }
    }
  }

  @Override
  protected void onAfter(boolean won, Object token, int site) {
    TracedThread thread = (TracedThread) token;
    int operation = LockOperation.of(site);
    try {
      thread.endWait();
      if (operation == LockOperation.READ_COLLECTION
          || operation == LockOperation.CHANGE_COLLECTION) {
        thread.leave(site, LockForm.COLLECTION);
      } else if (operation != LockOperation.WAIT && operation != LockOperation.AWAIT) {
        thread.settle(site, won);
        if (won && operation == LockOperation.CONVERT_STAMP) {
          thread.endConvertedHold();
        }
      }
    } catch (RuntimeException | LinkageError fault) {
      trace.failed(fault);
    }
  }

  /** Says whether the operation needs the probe after it. */
  private static boolean dispatch(TracedThread thread, Object target, int site) {
    int operation = LockOperation.of(site);
    if (operation == LockOperation.ENTER_BLOCK) {
      thread.settle(site - LockOperation.ENTER_BLOCK + LockOperation.WANT_BLOCK, true);
    } else if (operation == LockOperation.LEAVE_BLOCK || operation == LockOperation.LEAVE_METHOD) {
      thread.leave(site, operation == LockOperation.LEAVE_BLOCK ? LockForm.BLOCK : LockForm.METHOD);
    } else if (target != null) {
      return dispatchOn(thread, target, site, operation);
    }
    return false;
  }

  private static boolean dispatchOn(TracedThread thread, Object target, int site, int operation) {
    switch (operation) {
      case LockOperation.WANT_BLOCK:
        thread.want(target, target, LockForm.BLOCK, site);
        return false;
      case LockOperation.ENTER_METHOD:
        return takeAtOnce(thread, target, LockForm.METHOD, site);
      case LockOperation.READ_COLLECTION:
      case LockOperation.CHANGE_COLLECTION:
        // Properties is a Hashtable whose readers take no lock.
        return !(target instanceof Properties)
            && takeAtOnce(thread, JdkLocks.mutexOf(target), LockForm.COLLECTION, site);
      case LockOperation.UNLOCK:
        if (isLock(target)) {
          thread.unlock(JdkLocks.coreOf(target));
        }
        return false;
      case LockOperation.WAIT:
        thread.startWait(target, target, false, site);
        return true;
      case LockOperation.AWAIT:
        thread.startWait(target, JdkLocks.coreOf(target), true, site);
        return true;
      case LockOperation.NOTIFY:
      case LockOperation.NOTIFY_ALL:
        thread.signal(target, target, false, operation == LockOperation.NOTIFY_ALL, site);
        return false;
      case LockOperation.SIGNAL:
      case LockOperation.SIGNAL_ALL:
        thread.signal(
            target, JdkLocks.coreOf(target), true, operation == LockOperation.SIGNAL_ALL, site);
        return false;
      default:
        return isLock(target)
            && thread.want(target, JdkLocks.coreOf(target), formOf(target, operation), site)
                != null;
    }
  }

  /** For locks whose wait the probes cannot see. */
  private static boolean takeAtOnce(TracedThread thread, Object lock, LockForm form, int site) {
    Hold hold = thread.want(lock, lock, form, site);
    if (hold != null) {
      thread.begin(hold);
    }
    return hold != null;
  }

  /** Any class may have a method named lock. */
  private static boolean isLock(Object target) {
    return target instanceof Lock || target instanceof StampedLock;
  }

  private static LockForm formOf(Object lock, int operation) {
    boolean reads =
        operation == LockOperation.READ_STAMP
            || lock instanceof ReentrantReadWriteLock.ReadLock
            || lock.getClass() == STAMPED_READ_VIEW;
    return reads ? LockForm.READ : LockForm.LOCK;
  }
}
