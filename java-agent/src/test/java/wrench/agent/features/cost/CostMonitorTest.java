package wrench.agent.features.cost;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static wrench.agent.Fixture.MILLI;

import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.core.Recording;
import wrench.agent.hotspot.ThreadMeters;

class CostMonitorTest {
  private final Recording recording = Fixture.recording();
  private final CostMonitor monitor = new CostMonitor(recording);

  private long earnedBy(long nanos) {
    monitor.start();
    for (long end = ThreadMeters.ownCpuNanos() + nanos; ThreadMeters.ownCpuNanos() < end; ) {
      Thread.onSpinWait();
    }
    monitor.collect();
    return recording.policy.budget.applicationNanos();
  }

  @Test
  void theApplicationsCpuTimePaysIntoTheBudget() {
    assertTrue(earnedBy(30 * MILLI) >= 30 * MILLI);
  }

  @Test
  void whatWrenchSpentOnItsThreadsEarnsNothing() {
    recording.rewritingNanos.add(60_000 * MILLI);
    assertTrue(earnedBy(30 * MILLI) == 0);
  }
}
