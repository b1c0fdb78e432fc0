package wrench.agent.output;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import wrench.agent.Fixture;

class RenamingTest {
  /** A folder in the way stands for the reader that Windows would wait for. */
  @Test
  void aRefusedRenameIsTriedAgain(@TempDir Path folder) throws Exception {
    Path draft = Files.writeString(folder.resolve("draft"), "new");
    Path target = Files.createDirectory(folder.resolve("target"));
    assertThrows(IOException.class, () -> Renaming.replace(draft.toFile(), target.toFile(), 2));
    FutureTask<Void> rename =
        new FutureTask<>(
            () -> {
              Renaming.replace(draft.toFile(), target.toFile(), Integer.MAX_VALUE);
              return null;
            });
    Thread thread = Fixture.start("renaming", rename);
    Fixture.await(() -> thread.getState() == Thread.State.TIMED_WAITING);
    Files.delete(target);
    rename.get();
    assertEquals("new", Files.readString(target));
  }
}
