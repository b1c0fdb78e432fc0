package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.LinkedHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import wrench.agent.Fixture;

class EndedThreadsTest {
  private final Recording recording = Fixture.recording();
  private final EndedThreads ended = new EndedThreads(recording, new Frail(), new Frail());
  private final MethodInfo add = Fixture.include(recording.methods, "a.Cart", "add");

  private int stepsUntilHeapIsFull = -1;

  /** A map needs room before it takes an entry, for the node, and after, to grow. */
  @SuppressWarnings("serial")
  private final class Frail extends LinkedHashMap<Long, ThreadLog> {
    @Override
    public ThreadLog put(Long id, ThreadLog log) {
      allocate();
      ThreadLog earlier = super.put(id, log);
      allocate();
      return earlier;
    }

    private void allocate() {
      if (stepsUntilHeapIsFull-- == 0) {
        throw new OutOfMemoryError();
      }
    }
  }

  private void end(long id, String name) {
    ThreadLog log = new ThreadLog(recording, id);
    log.name = name;
    log.tally(add, MemoryBudget.ALWAYS).calls = 3;
    ended.add(log);
    ended.foldIfMany();
  }

  private long calls() {
    return ended.list().stream().mapToLong(log -> log.tallies.get(add.id).calls).sum();
  }

  @ParameterizedTest
  @CsvSource({"pool-12-thread-3, pool-#-thread-#", "main, main", "7up, #up"})
  void eachRunOfDigitsIsOneMark(String name, String pattern) {
    assertEquals(pattern, EndedThreads.pattern(name));
  }

  @Test
  void aFewStayApartAndManyFoldWithTheirCounts() {
    for (int id = 1; id <= 500; id++) {
      end(id, "worker-" + id);
    }
    assertEquals(500, ended.list().size());
    end(501, "worker-501");
    assertEquals(1, ended.list().size());
    assertEquals("worker-#", ended.list().get(0).name);
    assertEquals(501, ended.list().get(0).members);
    assertEquals(1503, calls());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void aFullHeapDuringALateClockReadingNeitherLosesNorDoublesAThread(int step) {
    end(1, "worker-1");
    stepsUntilHeapIsFull = step;
    assertThrows(
        OutOfMemoryError.class,
        () -> {
          ended.logForLive(1, "worker-1", false);
          ended.ended(1);
        });
    assertEquals(3, calls());
    for (int id = 2; id <= 600; id++) {
      end(id, "worker-" + id);
    }
    assertEquals(1800, calls());
    assertEquals(600, ended.list().stream().mapToInt(log -> log.members).sum());
  }

  @Test
  void endlessNamesEndInOneRow() {
    for (int id = 1; id <= 1000; id++) {
      end(id, "job-" + (char) (0x4e00 + id));
    }
    assertEquals(201, ended.list().size());
    assertEquals(EndedThreads.OTHERS, ended.list().get(200).name);
    assertEquals(3000, calls());
  }
}
