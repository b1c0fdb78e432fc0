package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static wrench.agent.Fixture.MILLI;
import static wrench.agent.core.TimingBudget.ALLOWANCE_NANOS;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wrench.agent.Fixture;

class TimingPolicyTest {
  private static final long COST = 4_000;

  private final Methods methods = new Methods(64 << 20);
  private TimingPolicy policy = policy(TimingPolicy.Timed.AFFORDABLE, 0.02);
  private long now = System.nanoTime();

  private TimingPolicy policy(TimingPolicy.Timed timed, double share) {
    return new TimingPolicy(timed, new TimingBudget(share), methods.counters);
  }

  private MethodTiming admit(String name) {
    MethodTiming timing = new MethodTiming(Fixture.include(methods, "a." + name, "run"));
    methods.counters.assignSlot(timing.method);
    policy.admit(timing);
    return timing;
  }

  /** Makes so many calls, each so long, and returns how many were timed. */
  private int call(MethodTiming timing, long calls, long nanos) {
    int timed = 0;
    for (long made = 0; made < calls; ) {
      boolean measured = policy.measures(timing);
      long step = measured ? 1 : Math.min(timing.gap, calls - made);
      made += step;
      now += step * nanos;
      timing.callsSeen = (int) Math.min(timing.callsSeen + step, Integer.MAX_VALUE);
      timing.ranNanos += measured ? nanos : 0;
      policy.budget.earn(step * nanos);
      if (measured || (step == timing.gap && policy.walks(timing, step, now))) {
        policy.charge(timing, COST / 2);
        policy.charge(timing, COST / 2);
        timed++;
      }
    }
    return timed;
  }

  @Test
  void aSlowMethodHasEveryCallMeasured() {
    assertEquals(100_000, call(admit("slow"), 100_000, MILLI));
    assertEquals(0, policy.busyMethods());
  }

  @Test
  void aWideFilterGivesUpTheAllowanceButNotTheTimingOfSlowMethods() {
    MethodTiming slow = admit("slow");
    call(slow, 1, MILLI);
    int timed = 0;
    for (int i = 0; i < 20_000; i++) {
      timed += call(admit("getter" + i), 1, 10);
    }
    assertEquals(TimingPolicy.METHODS_OF_A_NARROW_FILTER, timed, 10);
    assertEquals(1_000, call(slow, 1_000, MILLI));
  }

  @Test
  void aQuickMethodAloneTakesHalfOfWhatIsSpare() {
    MethodTiming timing = admit("quick");
    int calls = 0;
    while (!timing.hot) {
      calls += call(timing, 1, 10);
    }
    assertEquals(ALLOWANCE_NANOS * 3 / 8 / COST, calls, 100);
    assertEquals(500, call(admit("later"), 500, 10));
  }

  @ParameterizedTest
  @ValueSource(doubles = {0, 0.02, 0.2})
  void noProgramSpendsMoreThanTheAllowanceAndItsShare(double share) {
    policy = policy(TimingPolicy.Timed.AFFORDABLE, share);
    Random random = new Random(1);
    List<MethodTiming> all = new ArrayList<>();
    for (int i = 0; i < 20_000; i++) {
      all.add(admit("m" + i));
    }
    for (int i = 0; i < 100_000; i++) {
      call(all.get(random.nextInt(all.size())), 1 << random.nextInt(12), 1 << random.nextInt(12));
      long bound = ALLOWANCE_NANOS + (long) (share * policy.budget.applicationNanos());
      assertTrue(policy.budget.spentNanos() <= bound + COST);
    }
    assertTrue(policy.budget.spentNanos() > ALLOWANCE_NANOS / 2);
  }

  @Test
  void aSlowMethodStaysMeasuredWhenACrowdHasSpentTheRest() {
    MethodTiming slow = admit("slow");
    call(slow, 1, MILLI);
    for (int i = 0; i < 40_000; i++) {
      call(admit("getter" + i), 1, 10);
    }
    assertEquals(0, call(admit("oneMore"), 1, 10));
    assertEquals(100, call(slow, 100, MILLI));
  }

  @Test
  void aQuietHourBuysNoMoreThanTheHorizonsShare() {
    policy.budget.earn(3_600_000 * MILLI);
    assertEquals(160 * MILLI, policy.budget.balance());
  }

  @Test
  void modeExactTimesEveryCallAndModeCountNone() {
    policy = policy(TimingPolicy.Timed.ALL, 0.02);
    assertEquals(100_000, call(admit("quick"), 100_000, 10));
    policy = policy(TimingPolicy.Timed.NONE, 0.02);
    assertEquals(0, call(admit("quick"), 100_000, 10));
  }

  @Test
  void aHotMethodIsWalkedAsOftenInItsSecondHourAsInItsFirst() {
    MethodTiming timing = admit("quick");
    long anHour = 3_600_000 * MILLI / 10;
    int first = call(timing, anHour, 10);
    assertEquals(first, call(timing, anHour, 10), first / 5.0);
    assertFalse(policy.isOverdue(timing, timing.lastTimedAt + 4 * MILLI));
    assertTrue(policy.isOverdue(timing, timing.lastTimedAt + 20 * MILLI));
  }

  @ParameterizedTest
  @CsvSource({"50, false", "51, true"})
  void onlyAmongManyBusyMethodsDoesOneBecomePlain(int busyMethods, boolean plain) {
    MethodTiming timing = null;
    for (int i = 0; i < busyMethods; i++) {
      call(timing = admit("quick" + i), 100_000, 10);
    }
    assertEquals(plain, timing.gap == TimingPolicy.NEVER);
    assertEquals(plain, timing.method.plainCounter >= 0);
  }
}
