package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** A hash table that any thread may search and add to without a lock. It never shrinks. */
final class SharedTable<E extends SharedTable.Entry> {
  abstract static class Entry extends Keyed {
    Entry next;

    Entry(long key) {
      super(key);
    }
  }

  private final AtomicReferenceArray<E> buckets;

  SharedTable(long expectedEntries, MemoryBudget budget) {
    int length = Integer.highestOneBit((int) Math.min(Math.max(expectedEntries, 64), 1 << 22));
    buckets = new AtomicReferenceArray<>(length);
    budget.charge(4L * length);
  }

  E get(long key) {
    return find(buckets.get(Keyed.index(key, buckets.length())), key);
  }

  /** Returns the entry that the table now holds for the key, which another thread may have won. */
  E add(E entry) {
    int index = Keyed.index(entry.key, buckets.length());
    while (true) {
      E head = buckets.get(index);
      E present = find(head, entry.key);
      if (present != null) {
        return present;
      }
      entry.next = head;
      if (buckets.compareAndSet(index, head, entry)) {
        return entry;
      }
    }
  }

  List<E> entries() {
    List<E> all = new ArrayList<>();
    for (int i = 0; i < buckets.length(); i++) {
      for (E entry = buckets.get(i); entry != null; entry = after(entry)) {
        all.add(entry);
      }
    }
    return all;
  }

  private E find(E head, long key) {
    E entry = head;
    while (entry != null && entry.key != key) {
      entry = after(entry);
    }
    return entry;
  }

  @SuppressWarnings("unchecked")
  private E after(E entry) {
    return (E) entry.next;
  }
}
