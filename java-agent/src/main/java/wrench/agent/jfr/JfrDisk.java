package wrench.agent.jfr;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.hotspot.PrivateFiles;

/** The folders that the flight recorder writes to. It aborts the JVM if a write fails. */
final class JfrDisk {
  private static final long LEAST_FREE_BYTES = 100L << 20;
  private static final int RESERVED_BYTES = 8 << 20;
  private static final int BLOCK_BYTES = 128 << 10;
  private static final String REPOSITORY = "repository=";

  private final File temporary = new File(System.getProperty("java.io.tmpdir"));
  private final File repository = repository(temporary);

  /** A file with no name, whose room on the disk is the recorder's last resort. */
  private OutputStream reserve;

  private File undeleted;

  JfrDisk() {}

  /** For a recording on disk, which cannot be stopped without a write. */
  synchronized void reserveRoom() throws IOException {
    if (reserve == null) {
      Path file = PrivateFiles.create(repository.toPath(), ".tmp");
      try {
        reserve = new FileOutputStream(file.toFile());
      } finally {
        // Windows refuses while it is open.
        undeleted = file.toFile().delete() ? null : file.toFile();
      }
      byte[] block = new byte[BLOCK_BYTES];
      // A file system that compresses would store no zeros.
      new Random(0).nextBytes(block);
      for (int written = 0; written < RESERVED_BYTES; written += block.length) {
        reserve.write(block);
      }
    }
  }

  synchronized void releaseRoom() {
    try {
      if (reserve != null) {
        reserve.close();
      }
    } catch (IOException closedAllTheSame) {
      // Its content was of no use.
    }
    if (undeleted != null) {
      undeleted.delete();
    }
    reserve = null;
    undeleted = null;
  }

  Path newFile() throws IOException {
    return PrivateFiles.create(temporary.toPath(), ".jfr");
  }

  /** A cheap look, for between the writes. */
  boolean hasRoom() {
    return Math.min(temporary.getUsableSpace(), repository.getUsableSpace()) >= LEAST_FREE_BYTES;
  }

  /**
   * @throws IOException with the reason and its fix, unless a large file can be written now
   */
  void requireRoom() throws IOException {
    for (File folder :
        repository == temporary ? List.of(temporary) : List.of(temporary, repository)) {
      String fix = folder == temporary ? "-Djava.io.tmpdir" : "the recorder's repository";
      File trial;
      try {
        trial = PrivateFiles.create(folder.toPath(), ".tmp").toFile();
      } catch (IOException unwritable) {
        throw new IOException(folder + " is not writable; set " + fix + " to a folder that is");
      }
      // The file stays empty on disk, but meets the process's limit on the size of files.
      try (RandomAccessFile file = new RandomAccessFile(trial, "rw")) {
        file.setLength(LEAST_FREE_BYTES);
      } catch (IOException limited) {
        throw new IOException("a file of 100 MB is refused in " + folder + "; raise `ulimit -f`");
      } finally {
        trial.delete();
      }
      if (folder.getUsableSpace() < LEAST_FREE_BYTES) {
        throw new IOException(
            "less than 100 MB are free in " + folder + "; make room, or change " + fix);
      }
    }
  }

  /** The user may have moved it, and it stays there. */
  private static File repository(File usual) {
    File folder = usual;
    for (String flag : JvmFlags.all()) {
      int at = flag.indexOf(REPOSITORY);
      if (flag.startsWith("-XX:FlightRecorderOptions") && at >= 0) {
        folder =
            new File(flag.substring(at + REPOSITORY.length()).split(",", -1)[0].replace("\"", ""));
      }
    }
    while (!folder.exists() && folder != usual && folder.getAbsoluteFile().getParent() != null) {
      // The recorder makes it.
      folder = folder.getAbsoluteFile().getParentFile();
    }
    return folder;
  }
}
