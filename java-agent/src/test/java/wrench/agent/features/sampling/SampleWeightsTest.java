package wrench.agent.features.sampling;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static wrench.agent.Fixture.MILLI;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.core.Stack;

class SampleWeightsTest {
  private final Stack stack =
      StackTraces.sampleOf(Fixture.recording(), Thread.currentThread(), Fixture.trace("a.B.c"))
          .stack;

  private List<Sample> at(long thread, long... millis) {
    List<Sample> samples = new ArrayList<>();
    for (long each : millis) {
      Sample sample = new Sample(thread, "worker", each * MILLI);
      sample.stack = stack;
      samples.add(sample);
    }
    return samples;
  }

  @Test
  void aCpuSampleWeighsThePeriodThatTheTimerKeptAndNoPause() {
    List<Sample> samples = at(1, 0, 10, 20, 30, 500, 510);
    AsyncProfilerBatch.weighCpuSamples(samples, 4 * MILLI);
    for (Sample sample : samples) {
      assertEquals(10 * MILLI, sample.cpuNanos);
    }
  }

  @Test
  void aWallSampleLastsUntilTheNextOfItsOwnThread() {
    List<Sample> samples = at(1, 0, 10, 300);
    samples.addAll(at(2, 900));
    samples.get(1).asleep = true;
    AsyncProfilerBatch.weighWallSamples(samples, 10 * MILLI, 0, 905 * MILLI);
    assertEquals(10 * MILLI, samples.get(0).runningNanos);
    assertEquals(290 * MILLI, samples.get(1).waitingNanos);
    assertEquals(5 * MILLI, samples.get(3).runningNanos);
  }

  @Test
  void aWallSampleBeforeTheRecordingIsDropped() {
    List<Sample> samples = at(1, 0, 10);
    AsyncProfilerBatch.weighWallSamples(samples, 10 * MILLI, 12 * MILLI, 100 * MILLI);
    assertNull(samples.get(0).stack);
    assertEquals(8 * MILLI, samples.get(1).runningNanos);
  }

  @Test
  void aCpuSampleWithNoStackBorrowsOnlyFromItsOwnThreadAndMoment() {
    List<Sample> cpu = at(1, 10, 50);
    cpu.addAll(at(2, 10));
    cpu.forEach(sample -> sample.stack = null);
    AsyncProfilerBatch.borrowStacks(cpu, at(1, 10, 40));
    assertSame(stack, cpu.get(0).stack);
    assertNull(cpu.get(1).stack);
    assertNull(cpu.get(2).stack);
  }

  @Test
  void periodsGrowWithTheLoadAndShrinkAgain() {
    Periods usual = Periods.FIRST.atAge(60_000 * MILLI);
    assertEquals(10 * MILLI, usual.cpuNanos);
    assertTrue(Periods.FIRST.atAge(0).cpuNanos < usual.cpuNanos);
    Periods busy = usual.affordable(1000 * MILLI, 2000, 0, 0, 0).atAge(60_000 * MILLI);
    assertEquals(40 * MILLI, busy.cpuNanos);
    assertEquals(
        10 * MILLI, busy.affordable(1000 * MILLI, 5, 0, 0, 0).atAge(60_000 * MILLI).cpuNanos);
  }

  @Test
  void deepStacksGetFewerSamplesOfAllocationAndAnIdleBatchChangesNothing() {
    FrameBudget budget = new FrameBudget();
    budget.add(50_000, 1_000_000, 1000 * MILLI);
    assertEquals(10_000_000, budget.leastInterval(60_000 * MILLI), 100_000);
    assertEquals(2_500_000, budget.leastInterval(0), 25_000);
    budget.add(0, 10_000_000, 0);
    assertEquals(10_000_000, budget.leastInterval(60_000 * MILLI), 100_000);
  }

  @Test
  void aLongRunTakesFewerWallSamplesButNoFewerOfCpuTime() {
    Periods young = Periods.FIRST.atAge(5_000 * MILLI);
    Periods old = Periods.FIRST.atAge(60_000 * MILLI);
    assertEquals(young.cpuNanos, old.cpuNanos);
    assertEquals(4 * young.wallNanos, old.wallNanos);
  }
}
