package hazards;

import java.util.concurrent.atomic.AtomicInteger;

/** Measuring a class must not make an instance that the application can see. */
class Finalizers {
  private static final AtomicInteger BLANK = new AtomicInteger();
  private static final AtomicInteger REAL = new AtomicInteger();

  static class Empty {
    @Override
    protected void finalize() {}
  }

  private boolean constructed = true;

  @Override
  protected void finalize() {
    (constructed ? REAL : BLANK).incrementAndGet();
  }

  static void print() {
    new Empty();
    new Finalizers();
    while (REAL.get() == 0) {
      System.gc();
      System.runFinalization();
    }
    System.out.println("blank instances finalized: " + BLANK);
  }
}
