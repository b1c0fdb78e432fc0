package wrench.agent.features.locks;

/** The locks that one thread holds, outermost first. */
final class Holds {
  private static final int MOST = 64;

  Hold[] entries = new Hold[2];
  int size;

  /** Blocks and methods that were entered when it was full, whose releases it must let pass. */
  private int unlisted;

  Hold top() {
    return size == 0 ? null : entries[size - 1];
  }

  /** Null if it is full. */
  Hold push(LockUse use, int site, TracedThread thread) {
    for (int i = 0; size == MOST && unlisted == 0 && i < size; i++) {
      if (entries[i].form().isExplicit()) {
        abandon(i);
      }
    }
    if (size == MOST || unlisted > 0) {
      unlisted += use.site.form == LockForm.BLOCK || use.site.form == LockForm.METHOD ? 1 : 0;
      use.holdsUnknown = true;
      return null;
    }
    if (size == entries.length) {
      Hold[] grown = new Hold[2 * size];
      System.arraycopy(entries, 0, grown, 0, size);
      entries = grown;
    }
    if (entries[size] == null) {
      entries[size] = new Hold();
      thread.charge(Hold.BYTES);
    }
    Hold hold = entries[size];
    hold.use = use;
    hold.site = site;
    hold.wanted = true;
    hold.foundTaken = false;
    hold.wokenAt = 0;
    size++;
    return hold;
  }

  /** The innermost hold of the lock among the first {@code count}, or -1. */
  int indexOf(Object lock, int hash, boolean explicit, int count) {
    int index = count - 1;
    while (index >= 0 && !entries[index].isOf(lock, hash, explicit)) {
      index--;
    }
    return index;
  }

  /** The innermost hold that the method took in this form, or -1. */
  int indexOf(int method, LockForm form) {
    if (unlisted > 0) {
      unlisted -= form == LockForm.COLLECTION ? 0 : 1;
      return -1;
    }
    int index = size - 1;
    while (index >= 0
        && (entries[index].form() != form || LockOperation.method(entries[index].site) != method)) {
      index--;
    }
    return index;
  }

  void remove(int index) {
    Hold gone = entries[index];
    for (int i = index + 1; i < size; i++) {
      entries[i - 1] = entries[i];
    }
    entries[--size] = gone;
    gone.monitor = null;
    gone.object = null;
    gone.checked = null;
  }

  /** The innermost hold that is wanted at the site, or -1. */
  int indexOfWanted(int site) {
    int index = size - 1;
    while (index >= 0 && !(entries[index].wanted && entries[index].site == site)) {
      index--;
    }
    return index;
  }

  /** Drops what an exception, or a release in a class that is not included, has left behind. */
  void dropStale(int nextSite) {
    for (int i = size - 1; i >= 0; i--) {
      if (entries[i].wanted) {
        if (!entries[i].custom || entries[i].site == nextSite) {
          remove(i);
        }
      } else if (isStale(entries[i])) {
        abandon(i);
      }
    }
  }

  private void abandon(int index) {
    entries[index].use.holdsUnknown |= entries[index].form().isExplicit();
    remove(index);
  }

  private static boolean isStale(Hold hold) {
    if (hold.monitor != null || hold.form() == LockForm.READ) {
      return false;
    }
    Object lock = hold.object == null ? null : hold.object.get();
    if (hold.form() == LockForm.COLLECTION) {
      return lock == null || !Thread.holdsLock(lock);
    }
    return JdkLocks.knowsOwner(lock) && !JdkLocks.isOwnedByCurrentThread(lock);
  }
}
