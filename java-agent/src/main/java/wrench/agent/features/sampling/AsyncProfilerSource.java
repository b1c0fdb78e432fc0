package wrench.agent.features.sampling;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.BufferUnderflowException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import wrench.agent.config.Mode;
import wrench.agent.core.Recording;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Pace;
import wrench.agent.features.SampledObjects;
import wrench.agent.hotspot.LiveObjectTable;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.PrivateFiles;
import wrench.agent.hotspot.Shutdowns;

/**
 * Runs async-profiler as a series of batches. Each has a file of its own and ends by a stop, which
 * also frees the stacks that the library holds.
 */
final class AsyncProfilerSource implements SampleSource {
  static final int DEEPEST_STACK = 4096;

  private static final long HEAP_BYTES_TO_READ = 3L << 20;
  private static final long HEAP_BYTES_PER_FILE_BYTE = 8;

  private final FeatureContext context;
  private final Recording recording;
  private final SampleLog log;
  private final SampledObjects objects;
  private final Thread main = PlatformThreads.oldest();
  private final FrameBudget frames = new FrameBudget();
  private Periods next = Periods.FIRST;
  private volatile Periods running;
  private boolean allocations;

  /** Null unless the sampled objects are followed. */
  private LiveObjectTable liveObjects;

  /** The running batch's file, which has no name, so a killed JVM leaves nothing behind. */
  private RandomAccessFile file;

  private Finished finished;

  private volatile long startedAt;
  private long hurriedBatch;
  private boolean stopped;

  /** A batch that has been stopped, and not yet read. */
  private static final class Finished {
    final RandomAccessFile file;
    final Periods periods;
    final long from;
    long until;

    Finished(RandomAccessFile file, Periods periods, long from) {
      this.file = file;
      this.periods = periods;
      this.from = from;
    }
  }

  private AsyncProfilerSource(FeatureContext context, SampleLog log) {
    this.context = context;
    recording = context.recording;
    allocations = context.options.mode == Mode.SAMPLE || context.options.survivors;
    objects = context.sampledObjects;
    liveObjects = context.options.survivors ? AsyncProfilerLibrary.liveObjects() : null;
    this.log = log;
  }

  static SampleSource started(FeatureContext context, SampleLog log) throws Unavailable {
    AsyncProfilerLibrary.acquire(context.options);
    AsyncProfilerSource source = new AsyncProfilerSource(context, log);
    try {
      source.startFirstBatch();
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

  /** A batch keeps its interval, so one that samples far too densely is ended early. */
  @Override
  public long poll(long now) {
    long batch = startedAt;
    boolean tooDense =
        Periods.isBurst(now - batch, objects.sampled())
            || 2 * running.allocatedBytes
                < running.withIntervalOfAtLeast(leastInterval()).allocatedBytes;
    if (batch != hurriedBatch && tooDense) {
      hurriedBatch = batch;
      context.refreshProfile.run();
    }
    return objects.hasSource() ? Pace.relaxed(now) : NEVER;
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
        try {
          letGoOfObjects();
        } finally {
          AsyncProfilerLibrary.release();
        }
      }
    }
  }

  /** The next batch runs while this one is read, so this one's load sets the periods after that. */
  private void turn(boolean goOn) {
    try {
      readFinished();
      if (file != null) {
        Finished ending = new Finished(file, running, startedAt);
        objects.take();
        objects.beforeStop();
        AsyncProfilerLibrary.execute("stop");
        file = null;
        ending.until = goOn ? System.nanoTime() : recording.startedAt + recording.elapsedNanos();
        finished = ending;
        if (liveObjects != null) {
          next =
              next.withAllocationsOf(
                  running, ending.until - ending.from, objects.sampled(), objects.sampledBytes());
        }
      }
      if (goOn) {
        deleteHandles(LiveObjectTable.SLOTS);
        startBatch();
        if (finished != null) {
          finished.until = startedAt;
        }
      }
      readFinished();
    } catch (IOException | BufferUnderflowException | IllegalArgumentException failure) {
      recording.notes.warn(
          "samples-lost",
          "Some of async-profiler's samples were lost, so estimates rest on the others: "
              + failure.getMessage());
    }
  }

  /** If the heap fills meanwhile, the batch stays for another try: it may show what filled it. */
  private void readFinished() throws IOException {
    if (finished == null) {
      return;
    }
    Finished ended = finished;
    boolean done = true;
    try {
      AsyncProfilerBatch batch = new AsyncProfilerBatch(recording, ended.periods, ended.from, main);
      batch.read(bytesOf(ended.file), ended.until);
      List<Sample> samples = batch.samples();
      batch.name(objects, context.routes, file != null ? ended.until : System.nanoTime());
      next = batch.affordablePeriods();
      batch.chargeTo(frames);
      finished = null;
      log.add(samples);
    } catch (OutOfMemoryError full) {
      done = finished == null;
      throw full;
    } finally {
      if (done) {
        finished = null;
        ended.file.close();
      }
    }
  }

  /** Whoever asks for holders is after a leak, and needs samples more than thrift. */
  private double leastInterval() {
    return context.options.heap ? 0 : frames.leastInterval(recording.elapsedNanos());
  }

  /** A JVM lets one agent sample its allocations, and another may have come first. */
  private void startFirstBatch() throws IOException {
    try {
      startBatch();
    } catch (IOException refused) {
      if (!allocations) {
        throw refused;
      }
      allocations = false;
      liveObjects = null;
      objects.follow(null, 0);
      startBatch();
      recording.notes.note(
          "no-allocation-samples",
          "async-profiler takes no allocation samples, because another agent in this JVM does."
              + " `sampler: jfr` takes them from the flight recorder.");
    }
  }

  /** A JVM that goes on must not be left with the handles. */
  private void letGoOfObjects() {
    synchronized (objects) {
      for (int i = 0; i < objects.all.size(); i++) {
        objects.letGo(objects.all.get(i), System.nanoTime());
      }
    }
    try {
      if (file != null) {
        // A fault has left the last batch running.
        AsyncProfilerLibrary.execute("stop");
        file.close();
      }
      deleteHandles(Shutdowns.inProgress() ? Integer.MAX_VALUE : 0);
    } catch (IOException refused) {
      recording.notes.error("deleting weak handles", refused);
    }
  }

  /** Each stop deletes a table's worth. No batch may be running. */
  private void deleteHandles(int mayStay) throws IOException {
    for (int left = objects.backlog(); left > mayStay; left -= LiveObjectTable.SLOTS) {
      AsyncProfilerLibrary.execute("start,live,alloc=" + running.allocatedBytes);
      objects.beforeStop();
      AsyncProfilerLibrary.execute("stop");
    }
  }

  private void startBatch() throws IOException {
    File path = newFile();
    RandomAccessFile opened = null;
    try {
      opened = new RandomAccessFile(path, "r");
      running = next.atAge(recording.elapsedNanos()).withIntervalOfAtLeast(leastInterval());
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
              + (liveObjects != null ? ",live" : "")
              + ",file="
              + path;
      if (liveObjects != null) {
        objects.follow(liveObjects, running.allocatedBytes);
      }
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

  private static byte[] bytesOf(RandomAccessFile file) throws IOException {
    if (HEAP_BYTES_PER_FILE_BYTE * file.length() > Runtime.getRuntime().maxMemory() / 4) {
      throw new IOException("reading them could have filled the heap. Raise -Xmx.");
    }
    byte[] bytes = new byte[(int) file.length()];
    file.seek(0);
    file.readFully(bytes);
    return bytes;
  }
}
