package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;

class MethodsTest {
  private final Methods methods = new Methods(16 << 20);

  private MethodInfo add(String descriptor, int firstLine, int lastLine) {
    MethodInfo method = methods.register("a.Cart", "app", "add", descriptor);
    method.status = "instrumented";
    method.firstLine = firstLine;
    method.lastLine = lastLine;
    return method;
  }

  @Test
  void aMethodIsOneEntryForEachLoader() {
    MethodInfo method = add("()V", 1, 2);
    assertSame(method, methods.register("a.Cart", "app", "add", "()V"));
    assertSame(method, methods.get(method.id));
    assertNotSame(method, methods.register("a.Cart", "plugin", "add", "()V"));
    assertEquals(2, methods.all().size());
  }

  @Test
  void aLaterConfigDoesNotKnowTheIdsOfAnEarlier() {
    MethodInfo old = add("()V", 1, 2);
    Methods later = new Methods(16 << 20);
    Fixture.include(later, "a.Cart", "add");
    assertNull(later.get(old.id));
  }

  @Test
  void overloadsAreToldByLineAndTheNarrowerWins() {
    MethodInfo wide = add("()V", 10, 50);
    MethodInfo narrow = add("(I)V", 20, 22);
    assertSame(narrow, methods.at("a.Cart", null, "add", 21));
    assertSame(wide, methods.at("a.Cart", "app", "add", 30));
    assertNull(methods.at("a.Cart", "plugin", "add", 30));
  }

  @Test
  void aSkippedMethodIsNotTakenForItsOverload() {
    add("()V", 10, 12);
    add("(I)V", 20, 22).status = "skipped";
    assertNull(methods.at("a.Cart", null, "add", 21));
  }

  @Test
  void aFullBudgetRefusesNewMethodsOnly() {
    MethodInfo known = add("()V", 1, 2);
    methods.budget.charge(methods.budget.limit);
    assertNull(methods.register("a.Cart", "app", "remove", "()V"));
    assertSame(known, methods.register("a.Cart", "app", "add", "()V"));
  }
}
