package wrench.agent.routes;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import wrench.agent.hotspot.AtomicCounter;
import wrench.agent.hotspot.AtomicSlot;

/**
 * Notes about the application's objects, which it neither keeps alive nor calls. It takes no lock.
 * One object may have several notes, as a task has that was submitted twice.
 */
public final class WeakTable<V> {
  private static final int ENTRIES_A_BUCKET = 16;

  private static final class Entry<V> extends WeakReference<Object> {
    final V value;
    final int hash;

    Entry(Object key, int hash, V value) {
      super(key);
      this.hash = hash;
      this.value = value;
    }
  }

  /** Immutable, and the newest first. */
  private static final class Link<V> {
    final Entry<V> entry;
    Link<V> next;

    Link(Entry<V> entry, Link<V> next) {
      this.entry = entry;
      this.next = next;
    }
  }

  /** Null until the first note, which most programs never make. */
  private final AtomicSlot<AtomicReferenceArray<Link<V>>> made = new AtomicSlot<>();

  private volatile AtomicReferenceArray<Link<V>> buckets;
  private final AtomicCounter size = new AtomicCounter();
  private final int most;

  public WeakTable(int most) {
    this.most = most;
  }

  public boolean isEmpty() {
    return size.get() <= 0;
  }

  /** False if the table is full. */
  public boolean add(Object key, V value) {
    if (buckets == null) {
      made.swap(
          null, new AtomicReferenceArray<>(Integer.highestOneBit(most / ENTRIES_A_BUCKET + 1)));
      buckets = made.get();
    }
    int hash = System.identityHashCode(key);
    int index = indexOf(hash);
    if (size.get() >= most && !dropDead(index)) {
      return false;
    }
    Link<V> link = new Link<>(new Entry<>(key, hash, value), null);
    do {
      link.next = buckets.get(index);
    } while (!buckets.compareAndSet(index, link.next, link));
    size.add(1);
    return true;
  }

  /** The newest note, or null. */
  public V get(Object key) {
    if (key == null || isEmpty()) {
      return null;
    }
    int hash = System.identityHashCode(key);
    Link<V> found = find(buckets.get(indexOf(hash)), key, hash, 1);
    return found == null ? null : found.entry.value;
  }

  /** The oldest note, or null. Of very many, an early one: finding the oldest would take long. */
  public V oldest(Object key, boolean remove) {
    if (key == null || isEmpty()) {
      return null;
    }
    int hash = System.identityHashCode(key);
    int index = indexOf(hash);
    while (true) {
      Link<V> head = buckets.get(index);
      Link<V> found = find(head, key, hash, 4 * ENTRIES_A_BUCKET);
      if (found == null) {
        return null;
      }
      if (!remove) {
        return found.entry.value;
      }
      if (buckets.compareAndSet(index, head, without(head, found))) {
        size.add(-1);
        return found.entry.value;
      }
    }
  }

  public V take(Object key) {
    return oldest(key, true);
  }

  public List<V> values() {
    List<V> values = new ArrayList<>();
    for (int i = 0; !isEmpty() && i < buckets.length(); i++) {
      for (Link<V> link = buckets.get(i); link != null; link = link.next) {
        values.add(link.entry.value);
      }
    }
    return values;
  }

  /** Null stands for an object that is gone. */
  public List<Object> keys() {
    List<Object> keys = new ArrayList<>();
    for (int i = 0; !isEmpty() && i < buckets.length(); i++) {
      for (Link<V> link = buckets.get(i); link != null; link = link.next) {
        keys.add(link.entry.get());
      }
    }
    return keys;
  }

  /** Forgets the objects that are gone, or all. */
  public void forget(boolean all) {
    for (int i = 0; !isEmpty() && i < buckets.length(); i++) {
      dropDead(i);
      for (Link<V> link = all ? buckets.getAndSet(i, null) : null; link != null; link = link.next) {
        size.add(-1);
      }
    }
  }

  private boolean dropDead(int index) {
    Link<V> head = buckets.get(index);
    int dead = 0;
    for (Link<V> link = head; link != null && dead == 0; link = link.next) {
      dead += link.entry.get() == null ? 1 : 0;
    }
    if (dead == 0) {
      return false;
    }
    Link<V> start = new Link<>(null, null);
    Link<V> last = start;
    dead = 0;
    for (Link<V> link = head; link != null; link = link.next) {
      if (link.entry.get() == null) {
        dead++;
      } else {
        last = last.next = new Link<>(link.entry, null);
      }
    }
    boolean dropped = buckets.compareAndSet(index, head, start.next);
    size.add(dropped ? -dead : 0);
    return dropped;
  }

  /** The last of the key's first {@code most} links. */
  private static <V> Link<V> find(Link<V> head, Object key, int hash, int most) {
    Link<V> found = null;
    for (Link<V> link = head; link != null && most > 0; link = link.next) {
      if (link.entry.hash == hash && link.entry.get() == key) {
        found = link;
        most--;
      }
    }
    return found;
  }

  private static <V> Link<V> without(Link<V> head, Link<V> gone) {
    if (head == gone) {
      return gone.next;
    }
    Link<V> start = new Link<>(head.entry, null);
    Link<V> last = start;
    for (Link<V> link = head.next; link != gone; link = link.next) {
      last = last.next = new Link<>(link.entry, null);
    }
    last.next = gone.next;
    return start;
  }

  private int indexOf(int hash) {
    return hash & (buckets.length() - 1);
  }
}
