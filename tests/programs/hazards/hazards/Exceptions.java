package hazards;

/** Exceptions that are caught where they are thrown, pass through, or give way to a return. */
class Exceptions implements Runnable {
  private int field;

  @Override
  public void run() {
    catchesItsOwn();
    Refusal.expect(this::passesThrough);
    returnsFromFinally();
    Refusal.expect(this::throwsUnderLock);
    try {
      fieldOf(null);
    } catch (NullPointerException expected) {
      field++;
    }
  }

  void catchesItsOwn() {
    for (int i = 0; i < 3; i++) {
      try {
        throw Refusal.INSTANCE;
      } catch (Refusal expected) {
        field++;
      }
    }
  }

  void passesThrough() {
    Refusal.unless(false);
  }

  int returnsFromFinally() {
    try {
      throw Refusal.INSTANCE;
    } finally {
      return 1;
    }
  }

  synchronized void throwsUnderLock() {
    synchronized (Exceptions.class) {
      throw Refusal.INSTANCE;
    }
  }

  /** Looks like a getter, which needs no handler, but its object may be null. */
  int fieldOf(Exceptions other) {
    return (other == null ? other : this).field;
  }
}
