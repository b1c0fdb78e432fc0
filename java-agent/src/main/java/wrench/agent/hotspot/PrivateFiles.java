package wrench.agent.hotspot;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Makes files that only the JVM's user can read. The JDK's temporary files would start the security
 * providers before the application has configured them.
 */
public final class PrivateFiles {
  private PrivateFiles() {}

  public static Path create(Path folder, String suffix) throws IOException {
    Path file = folder.resolve("wrench-" + Long.toHexString(System.nanoTime()) + suffix);
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return Files.createFile(file);
    }
    return Files.createFile(
        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
  }
}
