package depot;

import java.util.concurrent.locks.ReentrantLock;

/** Has something for every view. Its arguments: the parcels to pack, and `wait` for a line. */
public final class Depot {
  private static final class Parcel {
    final long weight;

    Parcel(long weight) {
      this.weight = weight;
    }
  }

  private static final class Dock {}

  private static final Dock DOCK = new Dock();
  private static final ReentrantLock LEDGER = new ReentrantLock();
  private static volatile Parcel last;
  private static volatile long route;

  /** Too hot to time on every call. */
  static long weigh(long item) {
    return Long.toString(item * 31).hashCode();
  }

  static void pack(int parcels) {
    for (int item = 0; item < parcels; item++) {
      last = new Parcel(weigh(item));
    }
  }

  /** The hottest by far, so that any estimator must put it first. */
  static void plan(long steps) {
    long state = 1;
    for (long step = 0; step < steps; step++) {
      state = state * 6364136223846793005L + (state >>> 29) + step;
    }
    route = state;
  }

  static void refuse() {
    throw new IllegalStateException("closed");
  }

  static void load() {
    synchronized (DOCK) {
      LEDGER.lock();
      LEDGER.unlock();
    }
  }

  static void holdDock(Thread porter, int milliseconds) throws InterruptedException {
    synchronized (DOCK) {
      porter.start();
      while (porter.getState() != Thread.State.BLOCKED) {
        Thread.sleep(1);
      }
      Thread.sleep(milliseconds);
    }
  }

  static void work(int parcels) throws InterruptedException {
    Thread porter =
        new Thread(
            () -> {
              load();
              pack(parcels / 4);
            },
            "porter");
    holdDock(porter, Math.min(250, parcels / 100));
    porter.join();
    pack(parcels);
    for (int round = 0; round < 5; round++) {
      plan(parcels * 150L);
    }
    try {
      refuse();
    } catch (IllegalStateException expected) {
      System.gc();
    }
  }

  public static void main(String[] args) throws Exception {
    boolean waits = args.length > 1;
    if (waits) {
      System.out.println("ready");
      System.in.read();
    }
    work(Integer.parseInt(args[0]));
    if (waits) {
      System.out.println("done");
      System.in.read();
    }
  }
}
