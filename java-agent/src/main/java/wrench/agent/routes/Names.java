package wrench.agent.routes;

import java.util.concurrent.atomic.AtomicReferenceArray;
import wrench.agent.core.MemoryBudget;
import wrench.agent.hotspot.AtomicCounter;

/** Makes equal texts one object, without a lock. Past its limit, all new ones are the overflow. */
public final class Names {
  public final String overflow;

  private final AtomicReferenceArray<String> places;
  private final AtomicCounter size = new AtomicCounter();
  private final MemoryBudget budget;

  /** It has room for {@code most} names. */
  public Names(int most, String overflow, MemoryBudget budget) {
    this.overflow = overflow;
    this.budget = budget;
    places = new AtomicReferenceArray<>(4 * Integer.highestOneBit(most));
  }

  /** Before it holds any name. Each of those is charged as it comes. */
  public long bytes() {
    return 4L * places.length();
  }

  /** A new name is taken only while there are fewer than {@code most} in all. */
  public String of(String text, int most) {
    int hash = text.hashCode() * 0x9E3779B9;
    for (int index = hash >>> 8; ; index++) {
      int place = index & (places.length() - 1);
      String known = places.get(place);
      if (known == null) {
        if (size.get() >= most || !budget.reserve(56 + 2L * text.length(), MemoryBudget.THREADS)) {
          return overflow;
        }
        if (places.compareAndSet(place, null, text)) {
          size.add(1);
          return text;
        }
        known = places.get(place);
      }
      if (known.equals(text)) {
        return known;
      }
    }
  }
}
