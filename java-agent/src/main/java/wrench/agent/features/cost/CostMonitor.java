package wrench.agent.features.cost;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.core.TimingBudget;
import wrench.agent.features.Monitor;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.ThreadMeters;
import wrench.agent.output.Tables;

/** Reads the threads' CPU clocks: the application's pay into the budget, and ours are a cost. */
final class CostMonitor implements Monitor {
  private final Recording recording;
  private final TimingBudget budget;
  private final Pace pace = new Pace(1000, 10);
  private final boolean hasClocks = ThreadMeters.ownCpuNanos() >= 0;

  private Map<Long, Long> readings = new HashMap<>();
  private long ownNanos;

  /** The part of the application's threads' time that was wrench's, as of the last look. */
  private long borrowedNanos;

  CostMonitor(Recording recording) {
    this.recording = recording;
    budget = recording.policy.budget;
  }

  @Override
  public synchronized void start() {
    for (Thread thread : PlatformThreads.all()) {
      readings.put(Fields.idOf(thread), ThreadMeters.cpuNanos(Fields.idOf(thread)));
    }
  }

  @Override
  public long poll(long now) {
    pace.begin();
    collect();
    return pace.end();
  }

  @Override
  public synchronized void collect() {
    if (!hasClocks) {
      // The time that has passed stands in for one busy core.
      budget.earn(recording.elapsedNanos() - budget.applicationNanos());
      return;
    }
    Map<Long, Long> current = new HashMap<>();
    long ran = 0;
    for (Thread thread : PlatformThreads.all()) {
      long id = Fields.idOf(thread);
      long reading = ThreadMeters.cpuNanos(id);
      long more = Math.max(reading - readings.getOrDefault(id, 0L), 0);
      current.put(id, reading);
      if (AgentThread.isOwn(thread)) {
        ownNanos += more;
      } else if (!PlatformThreads.LAUNCHER.equals(thread.getName())) {
        // The launcher's clock is that of main, which has been counted.
        ran += more;
      }
    }
    readings = current;
    long borrowed = budget.spentNanos() + recording.rewritingNanos.get() - borrowedNanos;
    borrowedNanos += Math.min(borrowed, ran);
    budget.earn(Math.max(ran - borrowed, 0));
  }

  @Override
  public void stop() {
    collect();
  }

  @Override
  public synchronized void write(Tables tables) {
    Map<String, Object> cost = new LinkedHashMap<>();
    cost.put("application_ns", hasClocks ? budget.applicationNanos() : null);
    cost.put("timing_ns", budget.spentNanos());
    cost.put("rewriting_ns", recording.rewritingNanos.get());
    cost.put("own_threads_ns", hasClocks ? ownNanos : null);
    tables.describe("cost", cost);
  }
}
