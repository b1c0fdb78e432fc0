package wrench.agent.features;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import wrench.agent.hotspot.LiveObjectTable;

/**
 * The sampled objects whose fate is followed. The sampler names them, and the heap's monitor counts
 * them. Each holds this object's monitor meanwhile. Taking and burying need no room in the heap.
 */
public final class SampledObjects {
  public static final int BYTES_EACH = 88;

  public final ArrayList<SampledObject> all = new ArrayList<>();

  /** Every object that was made before this reading of the nano clock is named. */
  public long namedUntil;

  private final ArrayList<SampledObject> spare = new ArrayList<>();
  private LiveObjectTable table;
  private long intervalBytes;
  private long[] done = new long[0];
  private int doneCount;
  private int sampled;
  private long sampledBytes;
  private long lastSampleAt = System.nanoTime();

  SampledObjects() {}

  /** The sampler is about to start a batch, with a sample for so many bytes on average. */
  public synchronized void follow(LiveObjectTable table, long intervalBytes) {
    this.table = table;
    this.intervalBytes = intervalBytes;
    sampled = 0;
    sampledBytes = 0;
    makeRoom();
  }

  public synchronized boolean hasSource() {
    return table != null;
  }

  /** The samples of this batch so far. */
  public synchronized int sampled() {
    return sampled;
  }

  /** The sizes of their objects. */
  public synchronized long sampledBytes() {
    return sampledBytes;
  }

  /** The bytes that a sample stands for. The JVM gives each byte the same chance. */
  public static double weightOf(long size, long intervalBytes) {
    double bytes = Math.max(size, 1);
    return bytes / (1 - Math.exp(-bytes / intervalBytes));
  }

  /** For another table's worth of objects, and for every handle to be let go. */
  public synchronized void makeRoom() {
    int most = all.size() + LiveObjectTable.SLOTS;
    all.ensureCapacity(most);
    if (done.length < doneCount + most) {
      done = Arrays.copyOf(done, 2 * (doneCount + most));
    }
    while (spare.size() < LiveObjectTable.SLOTS) {
      spare.add(new SampledObject());
    }
  }

  /** Takes the new handles out of the table, and puts in those that the library can reuse. */
  public synchronized void take() {
    if (!lock()) {
      return;
    }
    try {
      long seenUpTo = lastSampleAt;
      for (int slot = 0; slot < LiveObjectTable.SLOTS; slot++) {
        long handle = table.handle(slot);
        if (handle == 0 || table.wasPutBack(slot)) {
          continue;
        }
        if (table.time(slot) - seenUpTo > 0) {
          sampled++;
          sampledBytes += table.size(slot);
          lastSampleAt += Math.max(table.time(slot) - lastSampleAt, 0);
        }
        if (!spare.isEmpty() && !LiveObjectTable.isReusable(handle)) {
          take(slot, spare.remove(spare.size() - 1));
        }
      }
      putBack(false);
    } finally {
      table.unlock();
    }
  }

  /** The sampler is about to stop, which deletes whatever is in the table. */
  public synchronized void beforeStop() {
    if (lock()) {
      try {
        putBack(true);
      } finally {
        table.unlock();
      }
    }
  }

  /** The handles that wait to be deleted. */
  public synchronized int backlog() {
    return doneCount;
  }

  /** Lets go of those that collections have found dead. */
  public synchronized void bury(long now) {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).isHeld() && LiveObjectTable.isCleared(all.get(i).handle)) {
        letGo(all.get(i), now);
      }
    }
  }

  /** It counts as dead from then on. An object must be let go before it leaves {@link #all}. */
  public synchronized void letGo(SampledObject object, long now) {
    if (object.isHeld()) {
      object.diedAt = now;
      done[doneCount++] = object.handle;
      object.handle = 0;
    }
  }

  public synchronized List<SampledObject> unnamedBefore(long moment) {
    List<SampledObject> found = new ArrayList<>();
    for (SampledObject object : all) {
      if (!object.named && object.madeAt - moment < 0) {
        found.add(object);
      }
    }
    return found;
  }

  /** An application's thread holds the lock for well under a microsecond. */
  private boolean lock() {
    for (int tries = 0; table != null && tries < 100; tries++) {
      if (table.tryLock()) {
        return true;
      }
    }
    return false;
  }

  private void take(int slot, SampledObject object) {
    object.madeAt = table.time(slot);
    object.size = table.size(slot);
    object.trace = table.trace(slot);
    object.weight = weightOf(object.size, intervalBytes);
    long handle = table.handle(slot);
    // Should the stack overflow here, the handle is lost rather than deleted twice.
    table.empty(slot);
    object.handle = handle;
    all.add(object);
  }

  private void putBack(boolean any) {
    int slot = 0;
    for (int i = doneCount - 1; i >= 0; i--) {
      if (any || LiveObjectTable.isReusable(done[i])) {
        while (slot < LiveObjectTable.SLOTS && table.handle(slot) != 0) {
          slot++;
        }
        if (slot == LiveObjectTable.SLOTS) {
          return;
        }
        long handle = done[i];
        done[i] = done[--doneCount];
        table.putBack(slot, handle);
      }
    }
  }
}
