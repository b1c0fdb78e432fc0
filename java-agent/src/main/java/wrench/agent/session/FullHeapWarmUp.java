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
 * A class that first initialises in a full heap is lost for good, to the application too. So the
 * agent's own are initialised before the application starts. Where the heap is small, a profile is
 * written then too, for the JDK's classes; a large heap is spared that delay.
 */
final class FullHeapWarmUp {
  private static final long SMALL_HEAP_BYTES = 256L << 20;

  /**
   * Those with a static initialiser that a monitor, a hook or the writer would meet first. A class
   * named {@code $1} holds javac's table for a switch.
   */
  private static final List<String> LATER_CLASSES =
      List.of(
          "wrench.agent.core.Calibration$Counted",
          "wrench.agent.core.CallTimer",
          "wrench.agent.core.FrameSource$Role",
          "wrench.agent.core.Ledger",
          "wrench.agent.core.PlainRow",
          "wrench.agent.core.ProbeCosts",
          "wrench.agent.core.SampledStack$1",
          "wrench.agent.features.locks.WaitKind",
          "wrench.agent.features.requests.EventLoopAdvice$1",
          "wrench.agent.features.requests.PoolAdvice$1",
          "wrench.agent.features.requests.ThreadAdvice$1",
          "wrench.agent.features.threads.ThreadTables",
          "wrench.agent.hotspot.VirtualThreads",
          "wrench.agent.routes.Request",
          "wrench.agent.routes.RouteTables");

  private FullHeapWarmUp() {}

  /** The recording has not started, so nothing here is counted. */
  static void run(Recording recording) {
    try {
      for (String name : LATER_CLASSES) {
        Class.forName(name);
      }
      if (Runtime.getRuntime().maxMemory() <= SMALL_HEAP_BYTES) {
        writeOnce(recording);
      }
    } catch (ClassNotFoundException | RuntimeException fault) {
      recording.notes.error("warming up", fault);
    }
  }

  private static void writeOnce(Recording recording) throws ClassNotFoundException {
    CompilerHints.give(recording.classes.instrumentation, recording.policy.timesEveryCall());
    Class.forName("java.lang.StrictMath");
    try {
      Path scratch = PrivateFiles.create(Path.of(System.getProperty("java.io.tmpdir")), ".tmp");
      try {
        new ProfileFile(scratch.toFile()).write(recording, false, List.of(), Map.of());
      } finally {
        scratch.toFile().delete();
      }
    } catch (IOException | InvalidPathException noTemporaryFolder) {
      // The first snapshot then initialises them.
    }
  }
}
