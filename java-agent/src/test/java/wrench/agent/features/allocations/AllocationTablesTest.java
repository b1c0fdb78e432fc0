package wrench.agent.features.allocations;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.example.Shop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wrench.agent.Fixture;
import wrench.agent.Written;
import wrench.agent.core.ClassInfo;
import wrench.agent.core.Recording;
import wrench.agent.core.TimingPolicy;

class AllocationTablesTest {
  @ParameterizedTest
  @ValueSource(strings = {"ALL", "NONE"})
  void everyInstanceIsCountedOnceAndHasASiteIfItsCallWasTimed(TimingPolicy.Timed timed)
      throws InterruptedException {
    Recording recording = Fixture.recording(timed, 128);
    Shop shop = new Shop(recording.methods);
    recording.start();
    try {
      Fixture.onThreads(2, () -> IntStream.range(0, 500).forEach(sale -> shop.sell(0)));
    } finally {
      recording.stop();
      recording.methods.counters.release(recording.methods.all(), true);
    }
    Written written = Written.by(List.of(new AllocationTables()), recording);
    assertEquals(2, written.rows("allocations").size());
    for (Map<String, Object> row : written.rows("allocations")) {
      ClassInfo type = (ClassInfo) row.get("class_ref");
      assertEquals("com.example.Shop$Receipt", type.name);
      assertEquals(Fixture.OBJECT_BYTES, type.size);
      assertEquals(500L, row.get("count"));
    }
    long sited = Written.sum(written.rows("allocation_sites"), "measured");
    assertEquals(timed == TimingPolicy.Timed.ALL ? 1000 : 0, sited);
    assertEquals(List.of(), recording.notes.errors());
  }

  @Test
  void allocatedBytesAreThoseBetweenStartAndStop() {
    AllocatedBytes monitor = new AllocatedBytes(Fixture.recording());
    List<byte[]> arrays = new ArrayList<>(List.of(new byte[8 << 20]));
    monitor.start();
    arrays.add(new byte[8 << 20]);
    monitor.stop();
    arrays.add(new byte[8 << 20]);
    assertEquals(
        arrays.get(1).length,
        (long) Written.by(monitor::write).described.get("allocated_bytes"),
        2 << 20);
  }
}
