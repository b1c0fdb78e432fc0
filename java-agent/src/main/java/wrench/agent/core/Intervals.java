package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;

/**
 * The changes of a recording's totals over time, which let a reader ask about a window. The first
 * interval is not kept, since it is what the others leave of the totals. Callers hold the
 * recording's lock.
 */
public final class Intervals {
  private static final int MOST_INTERVALS = 2000;
  private static final int MOST_ROWS = 500_000;
  private static final int PART_OF_MEMORY = 8;

  private final Recording recording;
  private final LastTotals last;

  /** In order. The last one is open. */
  private final List<Interval> kept = new ArrayList<>();

  private long charged;
  private boolean givenUp;

  Intervals(Recording recording) {
    this.recording = recording;
    last = new LastTotals(recording.budget);
  }

  public boolean isGivenUp() {
    return givenUp;
  }

  public List<Interval> list() {
    return kept;
  }

  /** Every table of totals must follow, whole, and then {@link #endReading}. */
  public void beginReading() {
    last.beginReading();
  }

  /** Takes a row as it stands now. */
  public void read(ChangeTable table, Object[] values) {
    if (!givenUp && !last.read(table, values, open())) {
      giveUp();
    }
  }

  /** {@code closing} starts the next interval at {@code at}, when the reading began. */
  public void endReading(long at, boolean closing) {
    if (givenUp) {
      return;
    }
    last.endReading(open());
    if (open() != null) {
      open().endNanos = at;
    }
    if (closing) {
      kept.add(new Interval(at, at));
    }
    for (int i = 0; i < kept.size(); i++) {
      kept.set(i, kept.get(i).tidied());
    }
    while (isOverLimit() && kept.size() > 1) {
      joinLeastMissed(at);
    }
  }

  /**
   * Takes what a row gained between two moments, which may be long past. It is for tables that are
   * never {@link #read}, and is shared among the intervals by time.
   */
  public void add(ChangeTable table, Object[] key, long from, long to, long... gains) {
    long[] left = gains;
    for (int i = kept.size() - 1; i >= 0; i--) {
      long start = kept.get(i).startNanos;
      if (start > to || (start == to && from < to)) {
        continue;
      }
      if (start <= from) {
        kept.get(i).add(new ChangeKey(table, key, 0), left, true);
        return;
      }
      long[] share = new long[left.length];
      left = left.clone();
      for (int figure = 0; figure < share.length; figure++) {
        share[figure] = Math.round((double) left[figure] * (to - start) / (to - from));
        left[figure] -= share[figure];
      }
      kept.get(i).add(new ChangeKey(table, key, 0), share, true);
      to = start;
    }
  }

  /** After a reading that failed halfway, no change could be trusted. It allocates nothing. */
  public void giveUp() {
    givenUp = true;
    kept.clear();
    last.clear();
    recording.budget.charge(-charged);
    charged = 0;
  }

  private Interval open() {
    return kept.isEmpty() ? null : kept.get(kept.size() - 1);
  }

  private boolean isOverLimit() {
    long bytes = 0;
    long rows = 0;
    for (Interval interval : kept) {
      bytes += interval.bytes();
      rows += interval.rows;
    }
    recording.budget.charge(bytes - charged);
    charged = bytes;
    return kept.size() > MOST_INTERVALS
        || rows > MOST_ROWS
        || bytes > recording.budget.limit / PART_OF_MEMORY;
  }

  /** Intervals end up as long as the square root of their age, so old ones keep some detail. */
  private void joinLeastMissed(long now) {
    int best = 0;
    double least = Double.MAX_VALUE;
    for (int i = 0; i < kept.size() - 1; i++) {
      long start = i == 0 ? 0 : kept.get(i - 1).startNanos;
      double length = (kept.get(i).endNanos - start) / Math.sqrt(now - start + 1.0);
      best = length < least ? i : best;
      least = Math.min(length, least);
    }
    if (best > 0) {
      kept.set(best - 1, Interval.joined(kept.subList(best - 1, best + 1)));
    }
    kept.remove(best);
  }
}
