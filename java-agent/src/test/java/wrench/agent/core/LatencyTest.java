package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LatencyTest {
  private final MemoryBudget budget = new MemoryBudget(1 << 20);
  private final Latency latency = new Latency();

  private static SlowCall call(long nanos) {
    return new SlowCall(null, null, 0, nanos, nanos, -1, false);
  }

  private static List<Long> slowest(Latency of) {
    return of.slowest().stream().map(call -> call.wallNanos).collect(Collectors.toList());
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "15, 15",
    "16, 16",
    "31, 31",
    "32, 32",
    "33, 32",
    "34, 33",
    "1024, 112",
    "9223372036854775807, 767"
  })
  void eachDoublingHasSixteenBuckets(long nanos, int bucket) {
    assertEquals(bucket, Latency.bucket(nanos));
  }

  @Test
  void aTimedCallStandsForItsWeight() {
    latency.add(1024, 7, budget);
    latency.add(1030, 1, budget);
    latency.add(3, 2, budget);
    assertEquals(List.of(3L, 2L, 112L, 8L), latency.buckets());
    assertEquals(3, latency.timed.get());
  }

  @Test
  void keepsTheFiveSlowestInOrder() {
    for (long nanos : new long[] {30, 10, 70, 20, 60, 50, 40, 5}) {
      latency.offer(call(nanos));
    }
    assertEquals(List.of(70L, 60L, 50L, 40L, 30L), slowest(latency));
  }

  @Test
  void runningCallsAreAddedToACopy() {
    latency.add(10, 1, budget);
    latency.offer(call(10));
    Latency all = Latency.with(latency, List.of(call(1024)));
    assertEquals(List.of(10L, 1L, 112L, 1L), all.buckets());
    assertEquals(List.of(1024L, 10L), slowest(all));
    assertEquals(List.of(10L, 1L), latency.buckets());
    assertEquals(List.of(10L), slowest(latency));
  }
}
