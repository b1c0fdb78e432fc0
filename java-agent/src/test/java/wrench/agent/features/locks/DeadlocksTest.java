package wrench.agent.features.locks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.core.Recording;

class DeadlocksTest {
  private final Recording recording = Fixture.recording();
  private final BlockSampler sampler =
      new BlockSampler(recording, new BlockLog(recording.budget, recording.stacks));
  private final AtomicInteger refreshes = new AtomicInteger();
  private final Deadlocks deadlocks = new Deadlocks(refreshes::incrementAndGet);
  private final List<Thread> threads = new ArrayList<>();

  /** Two threads each want the other's lock, and are looked at three times. */
  private void cross(boolean timed) {
    ReentrantLock left = new ReentrantLock();
    ReentrantLock right = new ReentrantLock();
    CountDownLatch ready = new CountDownLatch(2);
    threads.add(Fixture.start("east", Waiter.nesting(left, ready, right, false)));
    threads.add(Fixture.start("west\033[2J", Waiter.nesting(right, ready, left, timed)));
    Fixture.await(
        () ->
            left.hasQueuedThreads()
                && right.hasQueuedThreads()
                && threads.stream().noneMatch(each -> each.getState() == Thread.State.RUNNABLE));
    for (int look = 0; look < 3; look++) {
      sampler.sample(true);
      deadlocks.search(sampler.ongoing());
    }
  }

  @AfterEach
  void endThreads() throws InterruptedException {
    for (Thread thread : threads) {
      thread.interrupt();
      thread.join();
    }
  }

  @Test
  void aCycleIsAnnouncedOnceAndOnlyWhenTheProfileHasIt() {
    cross(false);
    assertNull(deadlocks.takeAnnouncement(false));
    assertEquals(1, refreshes.get());
    deadlocks.writing();
    deadlocks.writing();
    String text = deadlocks.takeAnnouncement(false);
    assertEquals(0, text.lastIndexOf("wrench: deadlock: 2 threads wait for each other"));
    assertTrue(text.contains("held by \"west?[2J\""), text);
    assertNull(deadlocks.takeAnnouncement(true));
    threads.forEach(each -> assertEquals(1, sampler.ongoing().get(each.getId()).deadlock));
  }

  @Test
  void aCycleThroughATimedWaitIsNoDeadlock() {
    cross(true);
    threads.forEach(each -> assertNotNull(sampler.ongoing().get(each.getId()).ownerId));
    assertNull(deadlocks.takeAnnouncement(true));
  }
}
