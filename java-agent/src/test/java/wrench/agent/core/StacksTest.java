package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;

class StacksTest {
  private final Recording recording = Fixture.recording(TimingPolicy.Timed.ALL, 3);
  private final Stacks stacks = recording.stacks;

  @Test
  void equalStacksAreOneObjectAndShareTheirCallers() {
    Stack add = stacks.of(Fixture.trace("a.Cart.add", "a.Shop.main"));
    assertSame(add, stacks.of(Fixture.trace("a.Cart.add", "a.Shop.main")));
    assertSame(add.parent, stacks.of(Fixture.trace("a.Cart.remove", "a.Shop.main")).parent);
    assertNotSame(add, stacks.of(Fixture.trace("a.Cart.add")));
  }

  @Test
  void aStackOverTheLimitKeepsItsInnermostFramesAndIsMarked() {
    assertEquals(
        List.of("c", "b", "a"), Fixture.names(stacks.of(Fixture.trace("X.c", "X.b", "X.a"))));
    assertEquals(
        List.of("d", "c", "b", "[truncated]"),
        Fixture.names(stacks.of(Fixture.trace("X.d", "X.c", "X.b", "X.a"))));
  }

  @Test
  void hiddenFramesAreLeftOut() {
    Stack stack =
        stacks.of(
            Fixture.trace(
                "a.Cart.add",
                "a.Shop$$Lambda/0x01.run",
                "java.lang.Thread.runWith",
                "a.Shop.main"));
    assertEquals(List.of("add", "main"), Fixture.names(stack));
  }

  @Test
  void withoutRoomANewStackKeepsItsIncludedMethod() {
    MethodInfo add = Fixture.include(recording.methods, "a.Cart", "add");
    Stack known = stacks.of(Fixture.trace("a.Shop.main"));
    recording.budget.charge(recording.budget.limit);
    assertSame(known, stacks.of(Fixture.trace("a.Shop.main")));
    assertFalse(stacks.overflowed());
    Stack stack = stacks.of(Fixture.trace("java.util.List.size", "a.Cart.add", "a.Shop.main"));
    assertEquals(List.of("add", "[overflow]"), Fixture.names(stack));
    assertSame(add, stack.frame.method);
    assertTrue(stacks.overflowed());
  }
}
