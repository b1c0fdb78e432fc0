package wrench.agent.features.locks;

/** A lock that a thread holds, or is about to. The thread uses the object again afterwards. */
final class Hold {
  static final int BYTES = 88;

  LockUse use;
  int site;

  /** Null if there was no room for the lock's record. */
  LockObject object;

  /** Only for a block or a method, whose release is sure to be seen. */
  Object monitor;

  int hash;
  boolean wanted;
  boolean reentered;

  /** Re-entered at the same site, so that the outer hold counts its time. */
  boolean repeated;

  /** A Lock that is not the JDK's. Its own code may take other locks before it is won. */
  boolean custom;

  boolean foundTaken;
  int turnsBefore;
  long since;

  /** When a broadcast ended its last wait, or 0. */
  long wokenAt;

  /** The synchronized collection that was last read during the hold. */
  LockObject checked;

  LockForm form() {
    return use.site.form;
  }

  boolean isOf(Object lock, int lockHash, boolean explicit) {
    if (form().isExplicit() != explicit) {
      return false;
    }
    return monitor != null ? monitor == lock : hash == lockHash;
  }

  /** The number under which it keeps other threads out, or 0. */
  long gate() {
    return object == null || form() == LockForm.READ ? 0 : object.id;
  }
}
