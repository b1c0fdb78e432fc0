package wrench.agent.core;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.example.Waiter;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AgentThreadTest {
  @ParameterizedTest
  @ValueSource(strings = {"wrench-monitor", "JFR Periodic Tasks", "JFR Recorder Thread", "JPype x"})
  void aNameMakesNoThreadWrenchs(String name) {
    Thread thread = new Thread(Waiter.entering(this), name);
    assertFalse(AgentThread.isOwn(thread));
    assertFalse(AgentThread.isOwn(thread.getId()));
  }

  @Test
  void anOwnThreadIsKnownByIdAfterItsEndWhateverItsName() throws InterruptedException {
    List<Throwable> faults = new ArrayList<>();
    AgentThread thread =
        new AgentThread("test") {
          @Override
          protected void work() {
            setName("main");
            throw new IllegalStateException("kept from the application");
          }

          @Override
          protected void failed(Throwable fault) {
            faults.add(fault);
          }
        };
    thread.launch();
    thread.join();
    assertTrue(AgentThread.isOwn(thread.getId()));
    assertTrue(AgentThread.isOwn(thread));
    assertEquals("kept from the application", faults.get(0).getMessage());
  }
}
