package wrench.agent.session;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import wrench.agent.core.Recording;
import wrench.agent.hotspot.CompilerHints;
import wrench.agent.hotspot.PrivateFiles;
import wrench.agent.output.ProfileFile;

/**
 * Does the agent's chores once before the application starts. A class that first initialises in a
 * full heap is lost for good, to the application too, and a small heap can be full before the
 * chores first come round. A large one is spared the delay.
 */
final class SmallHeapWarmUp {
  private static final long SMALL_HEAP_BYTES = 256L << 20;

  private static final List<String> LATER_CLASSES =
      List.of(
          "java.lang.StrictMath",
          "wrench.agent.features.threads.ThreadTables",
          "wrench.agent.core.Calibration$Counted");

  private SmallHeapWarmUp() {}

  /** The recording has not started, so nothing here is counted. */
  static void runIfHeapIsSmall(Recording recording) {
    if (Runtime.getRuntime().maxMemory() > SMALL_HEAP_BYTES) {
      return;
    }
    CompilerHints.give(recording.classes.instrumentation, recording.policy.timesEveryCall());
    try {
      for (String name : LATER_CLASSES) {
        Class.forName(name);
      }
      Path scratch = PrivateFiles.create(Path.of(System.getProperty("java.io.tmpdir")), ".tmp");
      try {
        new ProfileFile(scratch.toFile()).write(recording, false, List.of(), Map.of());
      } finally {
        scratch.toFile().delete();
      }
    } catch (IOException | InvalidPathException noTemporaryFolder) {
      // The first snapshot then initialises them.
    } catch (ClassNotFoundException | RuntimeException fault) {
      recording.notes.error("warming up", fault);
    }
  }
}
