package wrench.agent.output;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;
import wrench.agent.core.Recording;

/** A profile on disk, replaced whole or not at all. */
public final class ProfileFile {
  public final File path;

  public ProfileFile(File path) {
    this.path = path.getAbsoluteFile();
  }

  /** A file in the folder that no other JVM, on this host or another, will choose. */
  public static ProfileFile inFolder(File folder) {
    String host = String.valueOf(ProcessFacts.host()).replaceAll("[^\\w.-]", "_");
    String unique = Long.toString(System.currentTimeMillis() * 1000 + System.nanoTime() % 1000, 36);
    folder.mkdirs();
    return new ProfileFile(
        new File(folder, host + '-' + ProcessFacts.pid() + '-' + unique + ".wrench"));
  }

  /** Writes the recording, or with {@code figures} false only what describes it. */
  public void write(
      Recording recording,
      boolean figures,
      List<? extends TableSource> sources,
      Map<String, Object> description)
      throws IOException {
    File target = path.getCanonicalFile();
    if (target.exists() && !target.isFile()) {
      throw new IOException(target + " is not a regular file");
    }
    File draft =
        new File(target.getParent(), '.' + target.getName() + '.' + ProcessFacts.pid() + ".tmp");
    try {
      // A channel would close if the application interrupted the thread that is exiting.
      try (OutputStream file = new FileOutputStream(draft);
          OutputStream out = new QuickGzip(file)) {
        write(out, recording, figures, sources, description);
      } catch (UncheckedIOException failure) {
        throw failure.getCause();
      }
      Renaming.replace(draft, target);
    } finally {
      draft.delete();
    }
  }

  private static void write(
      OutputStream out,
      Recording recording,
      boolean figures,
      List<? extends TableSource> sources,
      Map<String, Object> description) {
    ProfileText text = null;
    recording.lock.lock();
    try {
      text = new ProfileText(out, figures ? recording.snapshot() : List.of());
      for (Map.Entry<String, Object> fact : description.entrySet()) {
        text.describe(fact.getKey(), fact.getValue());
      }

      text.describe("started_ms", recording.startedMillis);
      text.describe("duration_ns", figures ? recording.elapsedNanos() : 0);
      for (TableSource source : sources) {
        try {
          source.write(text);
        } catch (UncheckedIOException failure) {
          throw failure;
        } catch (RuntimeException | LinkageError fault) {
          recording.notes.error("writing " + source.getClass().getSimpleName(), fault);
        }
      }
      TotalsReading.write(recording, sources, text);
      IntervalTables.write(recording, text);
      if (recording.stacks.overflowed()) {
        recording.notes.note(
            "overflow",
            "There were more distinct stacks than the agent's memory holds, so the rest are under"
                + " [overflow]. Totals are unaffected. Raise `memory` or lower `stack_depth`.");
      }
      text.describe("notes", recording.notes.notes());
      text.describe("errors", recording.notes.errors());
      text.finish(recording.methods.all());
    } finally {
      try {
        if (text != null) {
          text.release();
        }
      } finally {
        recording.lock.unlock();
      }
    }
  }

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, 16 * 1024);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }
}
