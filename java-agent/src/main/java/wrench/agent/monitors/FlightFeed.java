package wrench.agent.monitors;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.FlightRecorder;
import jdk.jfr.RecordingState;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import wrench.agent.runtime.AgentThread;
import wrench.agent.runtime.Counter;
import wrench.agent.runtime.DefaultZone;
import wrench.agent.runtime.Recording;

/**
 * The flight recorder's events, for any monitor that listens. Starting the recorder takes a few
 * tenths of a second, so it waits until a monitor asks. Events arrive in batches, some seconds
 * late.
 *
 * <p>The recorder's own shutdown hook destroys it, so every call into it holds the lock that the
 * JVM's shutdown takes first. No caller may hold a lock that the agent's exit needs.
 */
public final class FlightFeed {
  /** A monitor's interest in events. It is called on one thread at a time. */
  public interface Listener {
    /** Enables its events. A long run has several recordings, numbered from 0. */
    void configure(jdk.jfr.Recording recording, int number);

    /** Gets every enabled event, its own or not, in no particular order. */
    void accept(RecordedEvent event);

    default void endOfBatch() {}
  }

  /** The recorder aborts the JVM if it cannot write, so it never gets near a full disk. */
  private static final long LEAST_FREE_BYTES = 100L << 20;

  /** A longer delay is a pause of the whole JVM. */
  private static final long MOST_LATENESS_NANOS = 12_000_000;

  private static final int STACK_DEPTH = 256;
  private static final long PATIENCE_STEP_NANOS = 1_000_000;
  private static final long RECORDER_EXIT_NANOS = 5_000_000_000L;

  final LongCalls longCalls = new LongCalls();

  private final Recording recording;
  private final Object shutdownLock;
  private final Instant origin = Instant.now();
  private final long originNanos = System.nanoTime();
  private final File temporary = new File(System.getProperty("java.io.tmpdir"));
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Queue<Batch> unread = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean asked = new AtomicBoolean();
  private final Counter lateNanos = new Counter();
  private final Counter wakings = new Counter();
  private final BatchLimit limit = new BatchLimit();
  private volatile Batch open;
  private volatile boolean ended;
  private volatile int batches;

  private static final class Batch {
    jdk.jfr.Recording recorder;
    Path file;
    long startedAt;
    long from;
    long until = Long.MAX_VALUE;
  }

  public FlightFeed(Recording recording) {
    this.recording = recording;
    this.shutdownLock = Class.forName(Object.class.getModule(), "java.lang.Shutdown");
  }

  /** Before the recorder starts. */
  public void subscribe(Listener listener) {
    listeners.add(listener);
  }

  public void startSoon() {
    if (!asked.getAndSet(true)) {
      inBackground("flight-start", true);
    }
  }

  /** Returns when the recorder runs, or has failed to. */
  public void startNow() {
    if (!asked.getAndSet(true)) {
      nextBatch(true);
    }
  }

  public boolean isRunning() {
    Batch batch = open;
    return batch != null && batch.recorder.getState() == RecordingState.RUNNING;
  }

  public boolean hasRun() {
    return batches > 0;
  }

  /** The nanoseconds from the start of the recording to the instant. */
  public long sinceStart(Instant instant) {
    return Duration.between(origin, instant).toNanos() + originNanos - recording.startedAt;
  }

  /** How late a thread of the agent woke. On a busy machine the recorder's own is as late. */
  void noteLateness(long nanos) {
    if (open != null) {
      lateNanos.add(Math.min(Math.max(nanos, 0), MOST_LATENESS_NANOS));
      wakings.add(1);
    }
  }

  /** The mean since it was last taken. */
  long takeLateness() {
    long nanos = lateNanos.get();
    long count = wakings.get();
    lateNanos.add(-nanos);
    wakings.add(-count);
    return count == 0 ? 0 : nanos / count;
  }

  /** Hands the listeners what has happened so far. */
  public void harvest() {
    if (open != null) {
      nextBatch(false);
    }
    deliver();
  }

  /** Ends the batch before it outgrows the disk or the heap. */
  public void watchDisk() {
    Batch batch = open;
    if (batch != null && !hasRoom()) {
      nextBatch(false);
    } else if (batch != null && limit.isReached(recording.elapsedNanos() - batch.startedAt)) {
      harvest();
    }
  }

  /** Stops the recorder. {@link #deliver} must follow. */
  public void end() {
    ended = true;
    if (!asked.get()) {
      return;
    }
    if (Thread.holdsLock(shutdownLock)) {
      nextBatch(false);
      return;
    }
    // A shutdown hook may be waiting for this thread, which so must never wait for that lock.
    AgentThread closer = inBackground("flight-end", false);
    while (closer.isAlive() && !isShuttingDown()) {
      LockSupport.parkNanos(PATIENCE_STEP_NANOS);
    }
    Batch last = open;
    if (closer.isAlive() && last != null) {
      open = null;
      long deadline = System.nanoTime() + RECORDER_EXIT_NANOS;
      // The recorder's own hook writes the batch.
      while (last.recorder.getState() != RecordingState.CLOSED
          && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(PATIENCE_STEP_NANOS);
      }
      unread.add(last);
    }
  }

  private static boolean isShuttingDown() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException inProgress) {
      return true;
    } catch (SecurityException unknown) {
      return false;
    }
  }

  private AgentThread inBackground(String job, boolean first) {
    AgentThread thread =
        new AgentThread(job) {
          @Override
          protected void work() {
            nextBatch(first);
          }

          @Override
          protected void failed(Throwable fault) {
            recording.notes.error("running the flight recorder", fault);
          }
        };
    thread.launch();
    return thread;
  }

  public synchronized void deliver() {
    for (Batch batch = unread.poll(); batch != null; batch = unread.poll()) {
      long until = Math.min(batch.until, recording.elapsedNanos());
      try (RecordingFile events =
          new RecordingFile(limit.admit(batch.file, until - batch.startedAt))) {
        while (events.hasMoreEvents()) {
          RecordedEvent event = events.readEvent();
          long at = sinceStart(event.getEndTime());
          for (int i = 0; at >= batch.from && at < until && i < listeners.size(); i++) {
            listeners.get(i).accept(event);
          }
        }
      } catch (IOException unreadable) {
        recording.notes.note("jfr-lost", "Some samples were lost: " + unreadable.getMessage());
      } finally {
        discard(batch.file);
        for (Listener listener : listeners) {
          listener.endOfBatch();
        }
        longCalls.forgetBefore(until);
      }
    }
  }

  /** Starts a recording before it stops the last, so that no event falls between them. */
  private void nextBatch(boolean first) {
    synchronized (shutdownLock) {
      Batch last = open;
      DefaultZone zone = new DefaultZone();
      Batch next = ended || (last == null && !first) ? null : startBatch();
      open = next;
      if (last != null) {
        last.until = next == null ? last.until : next.from;
        if (last.recorder.getState() == RecordingState.RUNNING) {
          last.recorder.stop();
        }
        last.recorder.close();
        unread.add(last);
      }
      zone.restore();
    }
  }

  private Batch startBatch() {
    Batch batch = new Batch();
    try {
      if (!hasRoom()) {
        throw new IOException("less than 100 MB are free in " + temporary);
      }
      boolean ours = !FlightRecorder.isInitialized();
      deepenStacks();
      batch.recorder = new jdk.jfr.Recording();
      batch.file = PrivateFiles.create(temporary.toPath(), ".jfr");
      batch.recorder.setName("wrench");
      batch.recorder.setDestination(batch.file);
      batch.recorder.setDumpOnExit(true);
      for (Listener listener : listeners) {
        listener.configure(batch.recorder, batches);
      }
      batch.recorder.start();
      if (ours) {
        silenceRecorderThreads();
      }
      batch.startedAt = System.nanoTime() - recording.startedAt;
      batch.from = batches++ == 0 ? 0 : batch.startedAt;
      return batch;
    } catch (IOException | RuntimeException | InternalError unavailable) {
      if (batch.file != null) {
        batch.recorder.close();
        discard(batch.file);
      }
      recording.notes.note(
          "no-jfr",
          "The flight recorder could not run ("
              + unavailable.getMessage()
              + "), so estimated times come from samples at safepoints, which can blame a"
              + " neighbour of the true method.");
      return null;
    }
  }

  /**
   * Without a flag the recorder cuts stacks at 64 frames, and only before it starts can that
   * change.
   */
  private void deepenStacks() {
    if (FlightRecorder.isInitialized() || String.valueOf(JvmFlags.all()).contains("stackdepth")) {
      return;
    }
    try {
      JdkInternals.open(recording.classes.instrumentation, "jdk.jfr", "jdk.jfr.internal.Options")
          .getMethod("setStackDepth", Integer.class)
          .invoke(null, STACK_DEPTH);
    } catch (ReflectiveOperationException | RuntimeException otherJdk) {
      // Stacks are then cut sooner, and say so.
    }
  }

  /** A full heap can end one of them, which would then print into the application's output. */
  private void silenceRecorderThreads() {
    for (Thread thread : PlatformThreads.all()) {
      if (thread.getName().startsWith("JFR ")) {
        thread.setUncaughtExceptionHandler(
            new Thread.UncaughtExceptionHandler() {
              @Override
              public void uncaughtException(Thread ended, Throwable fault) {
                recording.notes.error("the flight recorder's work", fault);
              }
            });
      }
    }
  }

  private boolean hasRoom() {
    return temporary.getUsableSpace() >= LEAST_FREE_BYTES;
  }

  private static void discard(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException stuck) {
      // It is in the folder for temporary files.
    }
  }
}
