package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wrench.agent.Fixture;

class TimingPolicyTest {
  private final Methods methods = new Methods(16 << 20);
  private final TimingPolicy policy =
      new TimingPolicy(TimingPolicy.Timed.AFFORDABLE, methods.counters);
  private long now = System.nanoTime();

  private MethodTiming admit(TimingPolicy to, String name) {
    MethodTiming timing = new MethodTiming(Fixture.include(methods, "a.Cart", name));
    methods.counters.assignSlot(timing.method);
    to.admit(timing);
    return timing;
  }

  /** How many of so many calls, each so long, are measured. */
  private int measured(TimingPolicy by, MethodTiming timing, int calls, long nanos) {
    int measured = 0;
    for (; measured < calls && !timing.hot; measured++) {
      by.chargeMeasured(timing, 10, now);
      now += nanos;
      by.earn(timing, nanos, nanos, nanos);
    }
    return measured;
  }

  @Test
  void aSlowMethodPaysForEveryCall() {
    assertEquals(100_000, measured(policy, admit(policy, "slow"), 100_000, Fixture.MILLI));
    assertEquals(0, policy.hotMethods());
  }

  @Test
  void aQuickMethodTurnsHotOnceItHasSpentItsShareOfThePool() {
    int calls = measured(policy, admit(policy, "quick"), 100_000, 10);
    // A fifth of 320 ms, at about 2.7 microseconds a call.
    assertEquals(24_000, calls, 1000);
    assertEquals(1, policy.hotMethods());
  }

  @Test
  void modeExactTimesEveryCallAndModeCountNone() {
    TimingPolicy exact = new TimingPolicy(TimingPolicy.Timed.ALL, methods.counters);
    TimingPolicy count = new TimingPolicy(TimingPolicy.Timed.NONE, methods.counters);
    assertEquals(100_000, measured(exact, admit(exact, "quick"), 100_000, 10));
    assertEquals(TimingPolicy.NEVER, admit(count, "quick").gap);
  }

  @Test
  void aHotMethodsGapSettlesAtAWalkInTwoMilliseconds() {
    MethodTiming timing = admit(policy, "quick");
    measured(policy, timing, 100_000, 10);
    for (int walk = 0; walk < 20_000; walk++) {
      now += 10 * timing.gap;
      policy.walked(timing, timing.gap, now);
    }
    assertEquals(200_000, timing.gap, 70_000);
    assertFalse(policy.isOverdue(timing, now + 4 * Fixture.MILLI));
    assertTrue(policy.isOverdue(timing, now + 20 * Fixture.MILLI));
  }

  @ParameterizedTest
  @CsvSource({"50, false", "51, true"})
  void onlyAmongManyHotMethodsDoesOneBecomePlain(int hotMethods, boolean plain) {
    MethodTiming timing = null;
    for (int i = 0; i < hotMethods; i++) {
      timing = admit(policy, "quick" + i);
      measured(policy, timing, 100_000, 10);
    }
    policy.walked(timing, 10_000, now + 100_000);
    assertEquals(plain, timing.gap == TimingPolicy.NEVER);
    assertEquals(plain, timing.method.plainCounter >= 0);
  }
}
