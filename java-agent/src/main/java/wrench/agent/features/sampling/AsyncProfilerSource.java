package wrench.agent.features.sampling;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import wrench.agent.config.Mode;
import wrench.agent.core.Recording;
import wrench.agent.features.FeatureContext;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.PrivateFiles;

/**
 * Runs async-profiler as a series of batches. Each has a file of its own and ends by a stop, which
 * also frees the stacks that the library holds.
 */
final class AsyncProfilerSource implements SampleSource {
  static final int DEEPEST_STACK = 4096;

  private static final long HEAP_BYTES_TO_READ = 3L << 20;
  private static final long HEAP_BYTES_PER_FILE_BYTE = 8;

  private final Recording recording;
  private final SampleLog log;
  private final boolean allocations;
  private final Thread main = PlatformThreads.oldest();
  private Periods next = Periods.FIRST;
  private Periods running;

  /** The running batch's file, which has no name, so a killed JVM leaves nothing behind. */
  private InputStream file;

  private long startedAt;
  private boolean stopped;

  private AsyncProfilerSource(FeatureContext context, SampleLog log) {
    recording = context.recording;
    allocations = context.options.mode == Mode.SAMPLE;
    this.log = log;
  }

  static SampleSource started(FeatureContext context, SampleLog log) throws Unavailable {
    AsyncProfilerLibrary.acquire(context.options);
    AsyncProfilerSource source = new AsyncProfilerSource(context, log);
    try {
      source.startBatch();
      return source;
    } catch (IOException | InvalidPathException | SecurityException failure) {
      AsyncProfilerLibrary.release();
      throw new Unavailable("it did not start (" + failure.getMessage() + ").");
    }
  }

  @Override
  public String name() {
    return "async-profiler";
  }

  @Override
  public boolean isUnbiased() {
    return true;
  }

  @Override
  public synchronized void collect() {
    if (!stopped && recording.notes.heapCanSpare(HEAP_BYTES_TO_READ)) {
      turn(true);
    }
  }

  @Override
  public synchronized void stop() {
    if (!stopped) {
      stopped = true;
      try {
        turn(false);
      } finally {
        AsyncProfilerLibrary.release();
      }
    }
  }

  /** The next batch runs while this one is read, so this one's load sets the periods after that. */
  private void turn(boolean goOn) {
    AsyncProfilerBatch batch = null;
    try (InputStream finished = file) {
      if (finished != null) {
        AsyncProfilerLibrary.execute("stop");
        file = null;
        batch = new AsyncProfilerBatch(recording, running, startedAt, main);
      }
      if (goOn) {
        startBatch();
      }
      if (batch != null) {
        batch.read(
            bytesOf(finished), goOn ? startedAt : recording.startedAt + recording.elapsedNanos());
        log.add(batch.samples());
        next = batch.affordablePeriods();
      }
    } catch (IOException | BufferUnderflowException | IllegalArgumentException failure) {
      recording.notes.warn(
          "samples-lost",
          "Some of async-profiler's samples were lost, so estimates rest on the others: "
              + failure.getMessage());
    }
  }

  private void startBatch() throws IOException {
    File path = newFile();
    InputStream opened = null;
    try {
      opened = new FileInputStream(path);
      running = next.atAge(recording.elapsedNanos());
      // Unlike perf events, these timers take no file descriptor from the application.
      String timer = System.getProperty("os.name").equals("Linux") ? "ctimer" : "itimer";
      String command =
          "start,jfr,jfropts=15,clock=monotonic,jstackdepth="
              + DEEPEST_STACK
              + ",event="
              + timer
              + ",interval="
              + running.cpuNanos
              + ",wall="
              + running.wallNanos
              + (allocations ? ",alloc=" + running.allocatedBytes : "")
              + ",file="
              + path;
      AsyncProfilerLibrary.execute(command);
      startedAt = System.nanoTime();
      file = opened;
    } finally {
      path.delete();
      if (opened != null && file != opened) {
        opened.close();
      }
    }
  }

  private static File newFile() throws IOException {
    String folder = System.getProperty("java.io.tmpdir");
    try {
      return PrivateFiles.create(Path.of(folder), ".jfr").toFile();
    } catch (IOException unwritable) {
      throw new IOException(folder + " is not writable; set -Djava.io.tmpdir to a folder that is");
    }
  }

  private static byte[] bytesOf(InputStream file) throws IOException {
    if (HEAP_BYTES_PER_FILE_BYTE * file.available() > Runtime.getRuntime().maxMemory() / 4) {
      throw new IOException("reading them could have filled the heap. Raise -Xmx.");
    }
    return file.readAllBytes();
  }
}
