package wrench.agent.features;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import wrench.agent.core.MemoryBudget;

class HistoryTest {
  private final MemoryBudget budget = new MemoryBudget(1 << 20);
  private final History history = new History(budget);

  @Test
  void thinningKeepsTheSumTheWholeSpanAndTheNewestRow() {
    for (long i = 0; i < 1000; i++) {
      history.add(new long[] {10 * i, 10 * i + 10, i}, 20);
      assertTrue(history.rows.size() <= 20);
    }
    long end = 0;
    for (long[] row : history.rows) {
      assertEquals(end, row[History.FROM]);
      end = row[History.TO];
    }
    assertEquals(499_500, history.rows.stream().mapToLong(row -> row[History.FIGURES]).sum());
    assertArrayEquals(new long[] {9990, 10_000, 999}, history.rows.get(history.rows.size() - 1));
    assertTrue(history.rows.size() >= 8, "thinned more than it had to");
  }

  @Test
  void rowsAreChargedUntilTheyAreDiscarded() {
    history.add(new long[] {0, 1, 5}, 20);
    history.add(new long[] {1, 2, 5}, 20);
    assertEquals(2 * History.ROW_BYTES, budget.used());
    history.discard();
    assertEquals(0, budget.used());
  }
}
