package wrench.agent.features.gc;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.Written;
import wrench.agent.core.Recording;
import wrench.agent.features.Pace;

class GcMonitorTest {
  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  @Test
  void intervalsFollowOneAnotherAndHoldOnlyTheRecordingsCollections() {
    System.gc();
    Recording recording = Fixture.recording();
    GcMonitor monitor = new GcMonitor(Fixture.context(recording, "gc=1"));
    long before = collections();
    monitor.start();
    for (int i = 0; i < 2; i++) {
      System.gc();
      long due = recording.elapsedNanos() + Pace.MILLI;
      Fixture.await(() -> recording.elapsedNanos() > due);
      monitor.poll(System.nanoTime());
    }
    monitor.stop();
    long during = collections() - before;
    System.gc();

    Written written = Written.by(monitor::write);
    long counted = Written.sum(written.rows("gc"), "collections");
    assertTrue(2 <= counted && counted <= during, counted + " of " + during);
    List<Map<String, Object>> rows =
        written.rows("gc", "collector", written.rows("gc").get(0).get("collector"));
    assertEquals(3, rows.size());
    Object end = 0L;
    for (Map<String, Object> row : rows) {
      assertEquals(end, row.get("from_ns"));
      end = row.get("to_ns");
    }
    for (Map<String, Object> row : written.rows("gc", "collections", 1L)) {
      assertEquals(row.get("gc_ns"), row.get("longest_ns"));
    }
    written.rows("gc", "collections", 0L).forEach(row -> assertNull(row.get("longest_ns")));
  }

  @Test
  void anIntervalOfZeroTurnsTheFeatureOff() {
    assertEquals(List.of(), new GcFeature().monitors(Fixture.context(Fixture.recording(), "gc=0")));
  }
}
