package wrench.agent.routes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WeakTableTest {
  private final Object task = new Object();

  @Test
  void notesAboutOneObjectComeBackInOrderAndOnlyForThatObject() {
    WeakTable<String> table = new WeakTable<>(2);
    assertTrue(table.add(task, "first") && table.add(task, "second"));
    assertFalse(table.add(task, "third"));
    assertNull(table.take(new Object()));
    assertEquals("second", table.get(task));
    assertEquals("first", table.take(task));
    assertEquals("second", table.take(task));
    assertTrue(table.isEmpty());
  }

  @Test
  void eachNoteIsTakenOnceHoweverManyThreadsRace() {
    WeakTable<Integer> table = new WeakTable<>(1 << 16);
    long sum =
        IntStream.range(0, 20_000)
            .parallel()
            .mapToLong(note -> table.add(task, note) ? table.take(task) : -1)
            .sum();
    assertEquals(19_999L * 20_000 / 2, sum);
  }
}
