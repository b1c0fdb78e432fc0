package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
  private final MemoryBudget budget = new MemoryBudget(1000);

  @Test
  void stacksGiveWayBeforeThreadsAndThreadsBeforeMethods() {
    assertTrue(budget.reserve(600, MemoryBudget.STACKS));
    assertFalse(budget.reserve(1, MemoryBudget.STACKS));
    assertTrue(budget.reserve(200, MemoryBudget.THREADS));
    assertFalse(budget.reserve(1, MemoryBudget.THREADS));
    assertTrue(budget.reserve(200, MemoryBudget.METHODS));
    assertFalse(budget.reserve(1, MemoryBudget.METHODS));
    assertEquals(1000, budget.used());
  }

  @Test
  void aChargeMayOverdrawAndBeGivenBack() {
    budget.charge(1500);
    assertFalse(budget.allows(0, MemoryBudget.METHODS));
    budget.charge(-1000);
    assertTrue(budget.allows(500, MemoryBudget.METHODS));
  }

  @Test
  void aRecordingsPartEndsWithIt() {
    budget.charge(100);
    MemoryBudget part = new MemoryBudget(budget);
    part.charge(50);
    assertEquals(150, part.used());
    assertEquals(100, new MemoryBudget(budget).used());
  }
}
