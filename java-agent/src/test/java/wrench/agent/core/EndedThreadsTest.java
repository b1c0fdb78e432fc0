package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wrench.agent.Fixture;

class EndedThreadsTest {
  private final Recording recording = Fixture.recording();
  private final EndedThreads ended = new EndedThreads(recording);
  private final MethodInfo add = Fixture.include(recording.methods, "a.Cart", "add");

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
