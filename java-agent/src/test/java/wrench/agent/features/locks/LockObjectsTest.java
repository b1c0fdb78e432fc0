package wrench.agent.features.locks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.Methods;

class LockObjectsTest {
  private final MemoryBudget budget = new MemoryBudget(16 << 20);
  private final LockObjects objects = new LockObjects(budget);
  private final LockSite site =
      new LockSite(
          Fixture.include(new Methods(16 << 20), "a.Bank", "pay"), "a.Bank", LockForm.BLOCK);

  /** Records refer to their locks weakly. */
  private final List<Object> locks = new ArrayList<>();

  private LockObject findNew(int hash) {
    locks.add(new ArrayList<>());
    return objects.find(locks.get(locks.size() - 1), hash, site, 1);
  }

  @Test
  void aLockIsSharedOnceASecondThreadTakesIt() {
    LockObject record = findNew(7);
    assertFalse(objects.find(locks.get(0), 7, site, 1).shared);
    assertSame(record, objects.find(locks.get(0), 7, site, 2));
    assertTrue(record.shared);
  }

  @Test
  void equalLocksWithOneHashStayApartUntilTheirWaysAreFull() {
    for (int way = 1; way <= 8; way++) {
      assertEquals(way, findNew(7).id);
    }
    assertFalse(objects.overflowed);
    assertNull(findNew(7));
    assertTrue(objects.overflowed);
  }

  @Test
  void aCollectedLockGivesUpItsPlaceAndItsMemory() {
    findNew(7).clear();
    long used = budget.used();
    LockObject next = findNew(7);
    assertEquals(List.of(next), objects.all());
    assertEquals(used, budget.used());
  }

  @Test
  void aSiteThatLocksNewObjectsCannotFillTheTable() {
    for (int i = 0; i < 2 * LockSite.MOST_NEW_OBJECTS; i++) {
      findNew(i);
    }
    assertEquals(LockSite.MOST_NEW_OBJECTS, objects.all().size());
    assertNotNull(objects.find(locks.get(0), 0, site, 1));
  }
}
