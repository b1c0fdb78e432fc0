package wrench.agent.routes;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongArray;
import wrench.agent.core.Stack;
import wrench.agent.hotspot.AtomicCounter;

/**
 * Which route each thread has lately served, for samples, which come in seconds late. The oldest
 * entries give way, which thins the samples of all routes alike. It holds no request.
 */
final class Timeline {
  static final int ENTRY_BYTES = 52;

  /** Takes the entries of a search. */
  interface Visitor {
    void visit(long threadId, long start, long end, String route, String pool, Stack origin);
  }

  private static final int NUMBERS = 4;
  private static final int NAMES = 3;

  private final int length;
  private final AtomicCounter added = new AtomicCounter();

  /** For each place, the number of its entry, or 0 while that is written. */
  private final AtomicLongArray stamps;

  private final long[] numbers;
  private final Object[] names;

  Timeline(int length) {
    this.length = length;
    stamps = new AtomicLongArray(length);
    numbers = new long[NUMBERS * length];
    names = new Object[NAMES * length];
  }

  long bytes() {
    return (long) length * ENTRY_BYTES;
  }

  void add(Segment segment, String route) {
    long number = added.add(1);
    int place = (int) (number % length);
    stamps.set(place, 0);
    numbers[NUMBERS * place] = segment.threadId;
    numbers[NUMBERS * place + 1] = segment.start;
    numbers[NUMBERS * place + 2] = segment.end;
    numbers[NUMBERS * place + 3] = System.nanoTime();
    names[NAMES * place] = route;
    names[NAMES * place + 1] = segment.pool;
    names[NAMES * place + 2] = segment.origin;
    stamps.lazySet(place, number);
  }

  /** Whether entries that ended after the moment may have given way. */
  boolean hasForgotten(long moment) {
    long newest = added.get();
    return newest > length && moment - numbers[NUMBERS * (int) ((newest + 1) % length) + 3] < 0;
  }

  /** Visits at least the entries that ended after the moment, the newest first. */
  void since(long moment, Visitor visitor) {
    long newest = added.get();
    for (long number = newest; number > Math.max(newest - length, 0); number--) {
      int place = (int) (number % length);
      if (stamps.get(place) != number) {
        continue;
      }
      long threadId = numbers[NUMBERS * place];
      long start = numbers[NUMBERS * place + 1];
      long end = numbers[NUMBERS * place + 2];
      long addedAt = numbers[NUMBERS * place + 3];
      String route = (String) names[NAMES * place];
      String pool = (String) names[NAMES * place + 1];
      Stack origin = (Stack) names[NAMES * place + 2];
      VarHandle.acquireFence();
      if (stamps.get(place) != number) {
        continue;
      }
      if (addedAt - moment < 0) {
        return;
      }
      visitor.visit(threadId, start, end, route, pool, origin);
    }
  }
}
