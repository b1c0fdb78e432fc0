package wrench.agent.output;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.concurrent.locks.LockSupport;

/** Puts a finished file in another's place. Windows refuses that while a reader has either open. */
public final class Renaming {
  private static final int TRIES_ON_WINDOWS = 200;
  private static final long PAUSE_NANOS = 10_000_000;

  private Renaming() {}

  public static void replace(File from, File to) throws IOException {
    replace(from, to, File.separatorChar == '\\' ? TRIES_ON_WINDOWS : 1);
  }

  static void replace(File from, File to, int tries) throws IOException {
    for (int left = tries - 1; ; left--) {
      try {
        Files.move(from.toPath(), to.toPath(), StandardCopyOption.ATOMIC_MOVE);
        return;
      } catch (FileSystemException inUse) {
        if (left == 0) {
          throw inUse;
        }
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
  }
}
