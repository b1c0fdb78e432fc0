package wrench.agent.features.calls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.Shop;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import wrench.agent.Fixture;
import wrench.agent.Written;
import wrench.agent.core.Recording;
import wrench.agent.core.TimingPolicy;

class CallTablesTest {
  private Recording recording;
  private Shop shop;

  private Written record(TimingPolicy.Timed timed, int threads, int items)
      throws InterruptedException {
    recording = Fixture.recording(timed, 128);
    shop = new Shop(recording.methods);
    shop.sell(5);
    recording.start();
    try {
      Fixture.onThreads(threads, () -> shop.sell(items));
    } finally {
      recording.stop();
    }
    shop.sell(5);
    assertEquals(List.of(), recording.notes.errors());
    return Written.by(List.of(new CallTables(recording)), recording);
  }

  @AfterEach
  void releaseCounters() {
    recording.methods.counters.release(recording.methods.all(), true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"AFFORDABLE", "NONE"})
  void countsAreExactOnThreadsAtOnceWhateverIsTimed(TimingPolicy.Timed timed)
      throws InterruptedException {
    Written written = record(timed, 3, 20_000);
    List<Map<String, Object>> prices = written.rows("tallies", "method", shop.price);
    assertEquals(3, prices.size());
    assertEquals(60_000, Written.sum(prices, "calls"));
    assertEquals(6000, Written.sum(prices, "thrown"));
    assertTrue(Written.sum(prices, "measured") < 60_000);
    assertEquals(3, Written.sum(written.rows("tallies", "method", shop.sell), "calls"));
    assertEquals(List.of(), recording.notes.errors());
  }

  @Test
  void measuredCallsHaveTheirStackAndFitInTheirCaller() throws InterruptedException {
    Written written = record(TimingPolicy.Timed.ALL, 1, 30);
    Map<String, Object> site = written.only("sites", "method", shop.price);
    assertEquals(30L, site.get("measured"));
    assertEquals(List.of("price", "sell"), Fixture.names(site.get("stack")).subList(0, 2));
    long inCaller = (long) written.only("tallies", "method", shop.sell).get("wall_ns");
    assertTrue((long) site.get("wall_ns") <= inCaller);
    assertEquals(30L, written.only("latencies", "method", shop.price).get("timed"));
    assertEquals(5, written.rows("slow_calls", "method", shop.price).size());
  }
}
