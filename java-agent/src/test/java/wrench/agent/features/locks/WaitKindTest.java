package wrench.agent.features.locks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import wrench.agent.Fixture;

class WaitKindTest {
  private static final String JUC = "java.util.concurrent.";

  /** {@code ~} stands for {@code java.util.concurrent.}, and frames are innermost first. */
  private static TraceFrames frames(String frames) {
    return new TraceFrames(Fixture.trace(frames.replace("~", JUC).split(" ")));
  }

  @ParameterizedTest
  @CsvSource({
    "~locks.ReentrantLock$NonfairSync, ~locks.ReentrantLock.lock a.B.c, lock, ~locks.ReentrantLock",
    "~locks.StampedLock, ~locks.StampedLock.writeLock a.B.c, lock, ~locks.StampedLock",
    "~locks.ReentrantLock$Sync, ~ArrayBlockingQueue.put a.B.c, lock, ~ArrayBlockingQueue",
    "~Semaphore$Sync, ~Semaphore.acquire a.B.c, synchronizer, ~Semaphore",
    "x.Node, ~locks.Q$ConditionObject.await a.B.c, condition, ~locks.Condition",
    "a.Box, java.lang.Object.wait a.B.c, condition, a.Box",
    "x.Node, ~locks.Q$ConditionObject.await ~ArrayBlockingQueue.put a.B.c, condition, ~ArrayBlockingQueue",
    "x.Node, ~LinkedBlockingQueue.take ~ThreadPoolExecutor.getTask, idle, ~LinkedBlockingQueue",
    "~ForkJoinPool, ~ForkJoinPool.awaitWork, idle, ~ForkJoinPool",
    "~locks.ReentrantLock$FairSync, java.lang.VirtualThread.park java.lang.System$1.park ~locks.ReentrantLock.lock a.B.c, lock, ~locks.ReentrantLock"
  })
  void aWaitIsNamedAsItsAuthorWould(String blocker, String stack, String kind, String lock) {
    WaitKind waiting = WaitKind.on(blocker.replace("~", JUC), false, frames(stack));
    assertEquals(kind, waiting.kind);
    assertEquals(lock.replace("~", JUC), waiting.lock);
    assertEquals(kind.equals("lock"), waiting.competes());
  }

  @ParameterizedTest
  @CsvSource({
    "java.lang.Thread, java.lang.Object.wait java.lang.Thread.join a.B.c",
    "x.Node, ~ScheduledThreadPoolExecutor$DelayedWorkQueue.take ~ThreadPoolExecutor.getTask",
    "~locks.ReentrantLock$Sync, ~locks.ReentrantLock.lock ~ThreadPoolExecutor.processWorkerExit"
  })
  void aJoinATimerAndAPoolsOwnLockAreOfNoInterest(String blocker, String stack) {
    assertNull(WaitKind.on(blocker.replace("~", JUC), false, frames(stack)).kind);
  }

  @Test
  void anySynchronizerWithAnOwnerIsALock() {
    WaitKind waiting = WaitKind.on("a.Mutex$Sync", true, frames("~locks.LockSupport.park a.B.c"));
    assertEquals(List.of("lock", "a.Mutex"), List.of(waiting.kind, waiting.lock));
  }

  @Test
  void theJvmsLockForLinkingIsNotTheApplicationsArray() {
    assertNull(WaitKind.toEnter("[I", frames("java.lang.Class.forName0 a.B.c")).kind);
    assertEquals("monitor", WaitKind.toEnter("[I", frames("a.B.c")).kind);
  }

  @Test
  void aWaitInAProbeIsTheAgents() {
    assertTrue(WaitKind.toEnter("a.B", frames("a.B.c wrench.agent.core.Walker.walk")).insideAgent);
    assertFalse(WaitKind.toEnter("a.B", frames("a.B.c")).insideAgent);
  }
}
