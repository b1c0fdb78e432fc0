package wrench.agent.features.locks;

import wrench.agent.core.MethodInfo;
import wrench.agent.core.Stack;
import wrench.agent.hotspot.AtomicCounter;

/** A method and a class of lock that it takes, as all threads share it. */
public final class LockSite {
  static final int BYTES = 300;

  /** A site that locks a new object each time must not crowd out the locks that threads share. */
  static final int MOST_NEW_OBJECTS = 1024;

  public final MethodInfo method;
  public final String lock;
  public final LockForm form;

  /** The method's top-level class. */
  final String owner;

  /** Whether the lock's class is the JDK's. */
  final boolean ofJdk;

  /** Acquisitions by threads for which there was no memory. */
  final AtomicCounter spilled = new AtomicCounter();

  // Threads race on these, which only makes the allowances inexact.
  int newObjects;
  int walks;
  Stack stack;

  LockSite(MethodInfo method, String lock, LockForm form) {
    this.method = method;
    this.lock = lock;
    this.form = form;
    ofJdk = lock.startsWith("java.");
    int nested = method.className.indexOf('$', 1);
    owner = nested < 0 ? method.className : method.className.substring(0, nested);
  }

  /** The halves and views of a JDK lock go by the name of the whole. */
  static String nameOf(Class<?> type) {
    String name = type.getName();
    int nested = name.indexOf('$');
    if (!name.startsWith("java.util.concurrent.locks.") || nested < 0) {
      return name;
    }
    return name.endsWith("$ConditionObject")
        ? "java.util.concurrent.locks.Condition"
        : name.substring(0, nested);
  }
}
