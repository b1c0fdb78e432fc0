package wrench.agent.features.locks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.Written;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.Recording;
import wrench.agent.features.Pace;

class BlockLogTest {
  private static final long MS = Pace.MILLI;

  private final Recording recording = Fixture.recording();

  /** Has room for 100 rows. */
  private final BlockLog log = new BlockLog(new MemoryBudget(800_000), recording.stacks);

  private Block block(long thread, String lock, long from, long to) {
    StackTraceElement[] trace = Fixture.trace("a.Bank.pay", "a.Teller.run");
    Block block =
        new Block(
            thread,
            "teller-" + thread,
            WaitKind.toEnter(lock, new TraceFrames(trace)),
            recording.stacks.of(trace));
    block.from = block.firstSeen = from * MS;
    block.to = block.lastSeen = to * MS;
    return block;
  }

  private Block timed(long thread, long from, long to) {
    Block block = block(thread, "a.Bank", from, to);
    block.timed = true;
    return block;
  }

  @Test
  void theRecorderCorrectsTheSampleOfTheSameWait() {
    log.add(block(1, VirtualBlockSampler.UNKNOWN_MONITOR, 110, 190));
    log.addTimed(timed(1, 103, 198));
    Map<String, Object> row = Written.by(log::write).only("blocks", "thread_id", 1L);
    assertEquals(103 * MS, row.get("time_ns"));
    assertEquals(95 * MS, row.get("wait_ns"));
    assertEquals(true, row.get("timed"));
    assertEquals("a.Bank", row.get("lock"));
  }

  @Test
  void waitsOfOtherThreadsOrTimesStayApart() {
    log.add(block(1, "a.Bank", 110, 190));
    log.addTimed(timed(2, 103, 198));
    log.addTimed(timed(1, 300, 400));
    log.addTimed(timed(1, 10, 50));
    assertEquals(4, Written.by(log::write).rows("blocks").size());
  }

  @Test
  void theLongestAndTheOngoingStayAndTheRestAreCounted() {
    Block ongoing = block(0, "a.Bank", 0, 0);
    ongoing.ongoing = true;
    log.add(ongoing);
    for (int i = 1; i <= 1000; i++) {
      log.add(block(i, "a.Bank", 0, i * 7 % 1000 + 1));
    }
    Written written = Written.by(log::write);
    assertTrue(written.rows("blocks").size() <= 100);
    assertEquals(1001, written.rows("blocks").size() + log.leftOut);
    assertEquals(0L, written.only("blocks", "ongoing", true).get("thread_id"));
    for (long millis = 990; millis <= 1000; millis++) {
      assertEquals(1, written.rows("blocks", "wait_ns", millis * MS).size());
    }
  }

  @Test
  void totalsFoldThreadsByNameAndLoseNoTime() {
    for (int thread = 1; thread <= 1000; thread++) {
      log.totalOf(block(thread, "a.Bank", 0, 1)).sampledNanos += 3;
    }
    Written written = Written.by(log::write);
    assertEquals(3000, Written.sum(written.rows("lock_waits"), "sampled_ns"));
    assertEquals(950 * 3L, written.only("lock_waits", "thread_name", "teller-#").get("sampled_ns"));
  }

  @Test
  void virtualThreadsNeverShareATotalWithPlatformThreads() {
    Block virtual = block(1, "a.Bank", 0, 1);
    virtual.virtual = true;
    assertNotSame(log.totalOf(block(1, "a.Bank", 0, 1)), log.totalOf(virtual));
  }
}
