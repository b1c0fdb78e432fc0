package wrench.agent.hotspot;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * Makes files that only the JVM's user can read. The JDK's temporary files would start the security
 * providers before the application has configured them, and its channels the network code.
 */
public final class PrivateFiles {
  private PrivateFiles() {}

  public static Path create(Path folder, String suffix) throws IOException {
    Path file = folder.resolve("wrench-" + Long.toHexString(System.nanoTime()) + suffix);
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      return created(file);
    }
    // Only a folder can be private from its first moment.
    Path shelter = folder.resolve(file.getFileName() + ".new");
    Files.createDirectory(
        shelter,
        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    Path inside = shelter.resolve("file");
    try {
      Files.setPosixFilePermissions(created(inside), PosixFilePermissions.fromString("rw-------"));
      return Files.move(inside, file);
    } finally {
      inside.toFile().delete();
      shelter.toFile().delete();
    }
  }

  private static Path created(Path file) throws IOException {
    if (!file.toFile().createNewFile()) {
      throw new FileAlreadyExistsException(file.toString());
    }
    return file;
  }
}
