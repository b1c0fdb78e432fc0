package wrench.agent.features.locks;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.Waiter;
import java.util.Map;
import org.junit.jupiter.api.Test;
import wrench.agent.Fixture;
import wrench.agent.Written;
import wrench.agent.core.Recording;

class BlockSamplerTest {
  private final Recording recording = Fixture.recording();
  private final BlockLog log = new BlockLog(recording.budget, recording.stacks);
  private final BlockSampler sampler = new BlockSampler(recording, log);

  @Test
  void aWaitSeenTwiceIsOneBlockWithItsOwner() throws InterruptedException {
    Object gate = new StringBuilder();
    Thread waiter;
    synchronized (gate) {
      waiter = Fixture.start("wrench-namesake", Waiter.entering(gate));
      Fixture.await(() -> waiter.getState() == Thread.State.BLOCKED);
      sampler.sample(true);
      sampler.sample(true);
      assertTrue(sampler.ongoing().containsKey(waiter.getId()));
    }
    waiter.join();
    sampler.sample(true);
    Written written = Written.by(log::write);
    Map<String, Object> block = written.only("blocks", "thread_id", waiter.getId());
    assertEquals("java.lang.StringBuilder", block.get("lock"));
    assertEquals(Thread.currentThread().getId(), block.get("owner_id"));
    assertEquals(false, block.get("ongoing"));
    assertEquals(false, block.get("own"));
    assertEquals(1L, written.only("lock_waits", "thread_name", waiter.getName()).get("sampled"));
  }
}
