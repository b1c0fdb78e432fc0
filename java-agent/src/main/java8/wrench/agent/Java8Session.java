package wrench.agent;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Paths;

/**
 * Profiles Java 8, which cannot load the agent proper: the flight recorder runs between the delay
 * and the duration, and its file stands in for the profile.
 */
final class Java8Session {
  static final String SUFFIX = ".jfr";

  /** The recorder aborts the JVM if it cannot write, so it never gets near a full disk. */
  private static final long LEAST_FREE_BYTES = 64L << 20;

  final Java8Options options;
  final File file;

  private final File temporary = new File(System.getProperty("java.io.tmpdir"));
  private final long duration;
  private long startsAt;
  private Java8Recorder recorder;
  private boolean finished;

  Java8Session(Java8Options options) throws IOException {
    this.options = options;
    String output = options.last("output", null);
    file = (output == null ? inFolder(options) : new File(output + SUFFIX)).getAbsoluteFile();
    duration = Long.parseLong(options.last("duration", "0")) * 1_000_000;
    startsAt = System.nanoTime() + Long.parseLong(options.last("delay", "0")) * 1_000_000;
  }

  /** For {@code -javaagent}. */
  static void launch(String argument) throws IOException, ReflectiveOperationException {
    Java8Session session = new Java8Session(new Java8Options(argument));
    session.advance();
    new Java8Thread("schedule") {
      @Override
      void work() throws IOException, ReflectiveOperationException {
        while (!session.isFinished()) {
          pause(100);
          session.advance();
        }
      }
    }.start();
  }

  boolean isFinished() {
    return finished;
  }

  /** Starts or stops the recorder if that is due. */
  void advance() throws IOException, ReflectiveOperationException {
    long elapsed = System.nanoTime() - startsAt;
    if (finished || elapsed < 0) {
      return;
    }
    boolean hasRoom = temporary.getUsableSpace() >= LEAST_FREE_BYTES;
    if (recorder == null) {
      if (!hasRoom) {
        throw new IOException(
            "the flight recorder needs " + (LEAST_FREE_BYTES >> 20) + " MB free in " + temporary);
      }
      requireLargeFiles();
      recorder = new Java8Recorder(name(), options.last("mode", "adaptive"), file);
      startsAt = System.nanoTime();
    } else if (!hasRoom || (duration > 0 && elapsed >= duration)) {
      stop();
    }
  }

  /** Moves what was recorded to the file, and records on. */
  void cut(File to) throws IOException, ReflectiveOperationException {
    if (recorder != null) {
      recorder.stop();
      recorder = null;
      Java8Control.move(file, to);
      recorder = new Java8Recorder(name(), options.last("mode", "adaptive"), file);
    }
  }

  void snapshot() throws ReflectiveOperationException {
    if (recorder != null) {
      recorder.dump(file);
    }
  }

  void stop() throws ReflectiveOperationException {
    finished = true;
    if (recorder != null) {
      recorder.stop();
      recorder = null;
    }
  }

  /** The file stays empty on disk, but meets the process's limit on the size of files. */
  private void requireLargeFiles() throws IOException {
    File trial = new File(temporary, "wrench-" + Long.toHexString(System.nanoTime()) + ".tmp");
    if (!temporary.canWrite() || !trial.createNewFile()) {
      throw new IOException(
          temporary + " is not writable; set -Djava.io.tmpdir to a folder that is");
    }
    try (RandomAccessFile large = new RandomAccessFile(trial, "rw")) {
      large.setLength(Java8Recorder.MOST_BYTES);
    } catch (IOException limited) {
      throw new IOException("the flight recorder's files could be too large; raise `ulimit -f`");
    } finally {
      trial.delete();
    }
  }

  /** The other end is {@code tools.flight.Java8Label}. */
  private String name() throws IOException {
    String main = System.getProperty("sun.java.command", "").split(" ", 2)[0];
    String jvm = System.getProperty("java.vm.name");
    String version = System.getProperty("java.version");
    StringBuilder name = new StringBuilder("wrench ");
    for (String word :
        new String[] {host(), pid(), System.getProperty("user.dir"), main, jvm, version}) {
      name.append(URLEncoder.encode(word, "UTF-8")).append(' ');
    }
    return name + options.text;
  }

  private static File inFolder(Java8Options options) throws IOException {
    File folder = new File(options.last("folder", "."));
    folder.mkdirs();
    String unique = Long.toString(System.currentTimeMillis() * 1000 + System.nanoTime() % 1000, 36);
    String host = host().replaceAll("[^\\w.-]", "_");
    return new File(folder, host + '-' + pid() + '-' + unique + ".wrench" + SUFFIX);
  }

  /** Java 8 has both only in a name for which it asks DNS. 0 is unknown. */
  private static String pid() throws IOException {
    String name = new File("/proc/self").getCanonicalFile().getName();
    return name.matches("\\d+") ? name : "0";
  }

  private static String host() {
    try {
      return Files.readAllLines(Paths.get("/proc/sys/kernel/hostname")).get(0);
    } catch (IOException notLinux) {
      return System.getenv().getOrDefault("COMPUTERNAME", "");
    }
  }
}
