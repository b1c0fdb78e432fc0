package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NotesTest {
  private final Notes notes = new Notes();

  @Test
  void aFloodOfOneKindHidesNoOther() {
    for (int i = 0; i < 100; i++) {
      notes.note("flood", "number " + i / 2);
    }
    notes.warn("other", "seen");
    assertEquals(12, notes.notes().size());
    assertEquals("There are more of the kind flood.", notes.notes().get(10).get("message"));
    assertEquals(
        Map.of("kind", "other", "message", "seen", "warning", true), notes.notes().get(11));
  }

  @Test
  void aFullHeapOrStackIsNoErrorOfTheAgents() {
    notes.error("writing", new StackOverflowError());
    notes.error("writing", new IllegalStateException(new OutOfMemoryError()));
    assertEquals(List.of(), notes.errors());
    assertEquals("memory", notes.notes().get(0).get("kind"));
    notes.error("writing", new IllegalStateException("bug"));
    assertTrue(notes.errors().get(0).startsWith("writing: java.lang.IllegalStateException: bug"));
  }
}
