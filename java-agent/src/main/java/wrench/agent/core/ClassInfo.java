package wrench.agent.core;

import wrench.agent.hotspot.AtomicCounter;

/** A class whose instances are counted or sampled. */
public final class ClassInfo extends SharedTable.Entry {
  public final String name;
  public final String loader;

  /** Shallow bytes, or -1 if instances differ or there are none. */
  public final long size;

  final int id;

  /** The nearest class, from this one upwards, with an instrumented constructor. */
  final String countedBy;

  /** Instances that threads counted here when there was no memory for a row of their own. */
  final AtomicCounter spilled = new AtomicCounter();

  // Likewise for arrays of this class, and for threads of this class that were started.
  final AtomicCounter spilledArrays = new AtomicCounter();
  final AtomicCounter spilledBytes = new AtomicCounter();
  final AtomicCounter spilledStarts = new AtomicCounter();

  ClassInfo(long key, int id, String name, String loader, long size, String countedBy) {
    super(key);
    this.id = id;
    this.name = name;
    this.loader = loader;
    this.size = size;
    this.countedBy = countedBy;
  }
}
