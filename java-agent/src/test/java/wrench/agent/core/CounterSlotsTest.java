package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.boot.WrenchProbe0;

class CounterSlotsTest {
  private final Methods methods = new Methods(16 << 20);
  private final CounterSlots counters = methods.counters;

  private static MethodInfo slotted(Methods methods, String name) {
    MethodInfo method = Fixture.include(methods, "a.Cart", name);
    methods.counters.assignSlot(method);
    return method;
  }

  @Test
  void aMethodTakesTwoCountersOnceAndAConstructorFour() {
    MethodInfo add = slotted(methods, "add");
    counters.assignSlot(add);
    MethodInfo constructor = slotted(methods, "<init>");
    assertEquals(add.slot + 2, constructor.slot);
    assertEquals(constructor.slot + 4, counters.slotsInUse());
    assertEquals(add.slot, WrenchProbe0.SLOTS[add.id]);
  }

  @Test
  void aPlainCounterReplacesTheSlotInTheProbe() {
    MethodInfo add = slotted(methods, "add");
    assertTrue(counters.countPlainly(add));
    assertTrue(counters.countPlainly(add));
    assertEquals(1, counters.plainMethods());
    assertSame(add, counters.countedPlainlyAt(WrenchProbe0.SLOTS[add.id] - WrenchProbe0.PLAIN));
  }

  @Test
  void constructorsAndTheJdksMethodsNeverBecomePlain() {
    MethodInfo ofJdk = slotted(methods, "hashCode");
    ofJdk.ofJdk = true;
    assertFalse(counters.countPlainly(ofJdk));
    assertFalse(counters.countPlainly(slotted(methods, "<init>")));
  }

  @Test
  void slotsAreReusedOnlyIfEveryClassWasRestored() {
    MethodInfo first = slotted(methods, "add");
    counters.release(methods.all(), true);
    assertEquals(0, WrenchProbe0.SLOTS[first.id]);

    Methods second = new Methods(16 << 20);
    assertEquals(first.slot, slotted(second, "add").slot);
    second.counters.release(second.all(), false);
    assertEquals(first.slot + 2, slotted(new Methods(16 << 20), "add").slot);
  }
}
