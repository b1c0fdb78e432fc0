package wrench.agent.features.threads;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.Written;
import wrench.agent.core.MemoryBudget;

class WatchedThreadTest {
  private final MemoryBudget budget = new MemoryBudget(1 << 20);

  private static ThreadReading reading(long cpu, long blocked, long waited) {
    ThreadReading reading = new ThreadReading(Thread.currentThread());
    Arrays.fill(reading.meters, 0);
    reading.meters[ThreadReading.CPU] = cpu;
    reading.meters[ThreadReading.BLOCKED] = blocked;
    reading.meters[ThreadReading.WAITED] = waited;
    reading.meters[ThreadReading.ALLOCATED] = -1;
    return reading;
  }

  private WatchedThread watched(long id, long startedAt) {
    return new WatchedThread(id, "worker-" + id, false, startedAt, budget);
  }

  private static Written written(WatchedThread thread) {
    return Written.by(tables -> ThreadTables.write(tables, List.of(thread), -1));
  }

  @Test
  void metersCountFromTheBaselineAndAnUnknownOneIsNull() {
    WatchedThread thread = watched(1, 0);
    thread.startFrom(reading(500, 0, 0), Thread.State.RUNNABLE, true);
    thread.read(reading(530, 0, 0));
    thread.closeInterval(100, 10);
    thread.end(reading(600, 0, 0), 200, 10);
    Written written = written(thread);
    Map<String, Object> row = written.only("watched_threads", "id", 1L);
    assertEquals(100L, row.get("cpu_ns"));
    assertNull(row.get("allocated_bytes"));
    assertEquals(30L, written.only("thread_intervals", "from_ns", 0L).get("cpu_ns"));
    assertEquals(70L, written.only("thread_intervals", "from_ns", 100L).get("cpu_ns"));
  }

  @Test
  void theMetersDivideALifeThatNoLookSaw() {
    WatchedThread thread = watched(1, 100);
    thread.end(reading(5, 20, 30), 200, 10);
    assertArrayEquals(new long[] {100, 200, 50, 20, 30}, thread.states.rows.get(0));
    assertFalse(thread.partial);
  }

  @Test
  void aThreadParkedOnALockIsBlocked() throws InterruptedException {
    ReentrantLock lock = new ReentrantLock();
    lock.lock();
    Thread waiter = Fixture.start("waiter", lock::lock);
    Fixture.await(() -> waiter.getState() == Thread.State.WAITING);
    WatchedThread thread = watched(waiter.getId(), 0);
    thread.look(waiter, 10, 10);
    thread.look(waiter, 30, 10);
    lock.unlock();
    waiter.join();
    assertEquals(1, thread.states.rows.size());
    assertArrayEquals(new long[] {0, 30, 0, 30, 0}, thread.states.rows.get(0));
  }

  @Test
  void aGroupSumsItsMembersAndIsPartialIfOneEndWasMissed() {
    WatchedThread group = watched(0, 100);
    group.members = 0;
    for (int id = 1; id <= 3; id++) {
      WatchedThread member = watched(id, 100 * id);
      member.end(id == 3 ? null : reading(10 * id, 0, 0), 100 * id + 50, 10);
      group.absorb(member, 10);
    }
    Written written = written(group);
    Map<String, Object> row = written.only("watched_threads", "members", 3);
    assertEquals(30L, row.get("cpu_ns"));
    assertEquals(350L, row.get("ended_ns"));
    assertEquals(true, row.get("partial"));
    assertEquals(30, Written.sum(written.rows("thread_intervals"), "cpu_ns"));
  }
}
