package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static wrench.agent.Fixture.MILLI;

import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;

class IntervalsTest {
  private static final long SECOND = 1000 * MILLI;
  private static final ChangeTable CALLS = new ChangeTable("tallies", 1, "method", "calls");

  private final Recording recording = Fixture.recording();
  private final Intervals intervals = recording.intervals;

  /** Each of so many rows gains one call in every second. */
  private void run(int seconds, int rows) {
    for (long second = 1; second <= seconds; second++) {
      intervals.beginReading();
      for (int row = 0; row < rows; row++) {
        intervals.read(CALLS, new Object[] {row, second});
      }
      intervals.endReading(second * SECOND, true);
    }
  }

  private static long sum(Interval interval) {
    long sum = 0;
    for (Interval.Reader row = interval.read(CALLS); row.next(); ) {
      sum += row.changes[0];
    }
    return sum;
  }

  @Test
  void aLongRunStaysBoundedAndEveryIntervalExact() {
    int seconds = 4000;
    run(seconds, 100);
    long bytes = 0;
    long end = intervals.list().get(0).startNanos;
    for (Interval interval : intervals.list()) {
      assertEquals(end, interval.startNanos);
      end = interval.endNanos;
      assertEquals(100 * (end - interval.startNanos) / SECOND, sum(interval));
      bytes += interval.bytes();
    }
    assertEquals(seconds * SECOND, end);
    assertTrue(intervals.list().size() < seconds / 2);
    assertTrue(bytes <= recording.budget.limit / 8);
    Interval recent = intervals.list().get(intervals.list().size() - 2);
    assertEquals(SECOND, recent.endNanos - recent.startNanos);
  }

  @Test
  void aLateSampleIsSharedAmongTheIntervalsThatItSpans() {
    run(4, 0);
    intervals.add(CALLS, new Object[] {0}, SECOND / 2, 5 * SECOND / 2, 200);
    assertEquals(100, sum(intervals.list().get(0)));
    assertEquals(50, sum(intervals.list().get(1)));
    assertEquals(0, sum(intervals.list().get(2)));
  }
}
