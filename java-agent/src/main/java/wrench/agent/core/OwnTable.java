package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.hotspot.Fields;

/** A hash table that one thread writes, and that the profile's writer may list at any time. */
public final class OwnTable<E extends Keyed> {
  private static final Keyed[] EMPTY = new Keyed[1];

  private Keyed[] entries = EMPTY;
  private int size;

  OwnTable() {}

  @SuppressWarnings("unchecked")
  E get(long key) {
    Keyed[] table = entries;
    return (E) table[place(table, key)];
  }

  void add(E entry) {
    Keyed[] table = entries;
    if (2 * (size + 1) > table.length) {
      table = new Keyed[4 * table.length];
      for (Keyed kept : entries) {
        if (kept != null) {
          table[place(table, kept.key)] = kept;
        }
      }
    }
    int index = place(table, entry.key);
    Fields.UNSAFE.storeFence();
    table[index] = entry;
    entries = table;
    size++;
  }

  @SuppressWarnings("unchecked")
  public List<E> list() {
    List<E> all = new ArrayList<>(size);
    for (Keyed entry : entries) {
      if (entry != null) {
        all.add((E) entry);
      }
    }
    return all;
  }

  void clear() {
    entries = EMPTY;
    size = 0;
  }

  private static int place(Keyed[] table, long key) {
    int index = Keyed.index(key, table.length);
    while (table[index] != null && table[index].key != key) {
      index = (index + 1) & (table.length - 1);
    }
    return index;
  }
}
