package wrench.agent.jfr;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import jdk.jfr.RecordingState;
import wrench.agent.core.Recording;
import wrench.agent.hotspot.DefaultZone;
import wrench.agent.hotspot.PrivateFiles;

/**
 * Runs the flight recorder as a series of recordings, each with its own file.
 *
 * <p>The recorder's own shutdown hook destroys it, so every call into it holds the lock that the
 * JVM's shutdown takes first. No caller may hold a lock that the agent's exit needs.
 */
final class JfrBatches {
  /** The recorder aborts the JVM if it cannot write, so it never gets near a full disk. */
  private static final long LEAST_FREE_BYTES = 100L << 20;

  final Object shutdownLock = Class.forName(Object.class.getModule(), "java.lang.Shutdown");

  private final Recording recording;
  private final List<JfrFeed.Listener> listeners;
  private final File temporary = new File(System.getProperty("java.io.tmpdir"));

  /** A batch is listed before it has anything to clean up, and stays until that is done. */
  private final List<Batch> all = new CopyOnWriteArrayList<>();

  private volatile Batch open;
  private volatile boolean ended;
  private volatile int started;
  private volatile boolean gaveUp;
  private volatile Throwable failure;

  static final class Batch {
    jdk.jfr.Recording recorder;
    Path file;
    long startedAt;
    long from;
    long until = Long.MAX_VALUE;

    volatile boolean ran;

    /** Its file is whole, and no one has taken it yet. */
    volatile boolean written;

    volatile boolean closed;

    boolean isIn(RecordingState state) {
      return recorder != null && recorder.getState() == state;
    }
  }

  JfrBatches(Recording recording, List<JfrFeed.Listener> listeners) {
    this.recording = recording;
    this.listeners = listeners;
  }

  /** Null while the recorder is not running. */
  Batch open() {
    return open;
  }

  boolean anyStarted() {
    return started > 0;
  }

  boolean hasFailed() {
    return gaveUp || failure != null;
  }

  boolean diskHasRoom() {
    return temporary.getUsableSpace() >= LEAST_FREE_BYTES;
  }

  /** No batch starts from now on. */
  void startNoMore() {
    ended = true;
  }

  /** Whether a fault has left a recording that should have been closed. */
  boolean hasStrays() {
    for (Batch batch : all) {
      if (ended && !batch.closed) {
        return true;
      }
    }
    return false;
  }

  /**
   * Starts a batch before it stops the last, so that no event falls between them. A recorder that
   * fails halfway, as in a full heap, is left in an unknown state, so it gets no further batch.
   */
  void turn(boolean first) {
    synchronized (shutdownLock) {
      DefaultZone zone = new DefaultZone();
      try {
        Batch last = open;
        open = !ended && (first || last != null) ? start() : null;
        if (last != null && open != null) {
          last.until = open.from;
        }
        for (Batch batch : all) {
          if (batch != open) {
            close(batch);
          }
        }
      } catch (RuntimeException | Error fault) {
        ended = true;
        failure = failure == null ? fault : failure;
        if (fault instanceof OutOfMemoryError) {
          recording.notes.error("running the flight recorder", fault);
        }
      } finally {
        zone.restore();
      }
      if (failure != null) {
        // Said at each turn, since a full heap has no room for the words.
        giveUp(failure.toString());
      }
    }
  }

  /** The open batch, which the recorder's own shutdown hook is about to write, or null. */
  Batch leaveToShutdown() {
    Batch last = open;
    open = null;
    return last;
  }

  /** The oldest batch that is ready to be read, or null. {@link #discard} must follow. */
  Batch nextWritten() {
    for (Batch batch : all) {
      if (batch.written) {
        batch.written = false;
        return batch;
      }
    }
    return null;
  }

  void discard(Batch batch) {
    if (batch.file != null) {
      batch.file.toFile().delete();
    }
    if (batch.closed) {
      all.remove(batch);
    }
  }

  /** Deletes every file. A recording that is not yet closed stays listed, for another try. */
  void discardAll() {
    for (Batch batch : all) {
      batch.ran = false;
      discard(batch);
    }
  }

  private Batch start() {
    Batch batch = new Batch();
    all.add(batch);
    try {
      if (!diskHasRoom()) {
        throw new IOException("less than 100 MB are free in " + temporary);
      }
      batch.file = PrivateFiles.create(temporary.toPath(), ".jfr");
      JfrSetup.initialise(recording);
      batch.recorder = new jdk.jfr.Recording();
      batch.recorder.setName("wrench");
      batch.recorder.setDestination(batch.file);
    } catch (IOException unwritable) {
      giveUp(unwritable.getMessage());
      return null;
    }
    batch.recorder.setDumpOnExit(true);
    for (JfrFeed.Listener listener : listeners) {
      listener.configure(batch.recorder, started);
    }
    batch.recorder.start();
    long now = System.nanoTime() - recording.startedAt;
    batch.from = started++ == 0 ? 0 : now;
    batch.startedAt = now;
    batch.ran = true;
    return batch;
  }

  private void close(Batch batch) {
    if (batch.closed) {
      return;
    }
    if (batch.isIn(RecordingState.RUNNING)) {
      batch.recorder.stop();
    }
    if (batch.recorder != null) {
      batch.recorder.close();
    }
    batch.closed = true;
    batch.written = batch.ran;
    if (!batch.ran) {
      discard(batch);
    }
  }

  void giveUp(String reason) {
    gaveUp = true;
    recording.notes.note(
        started == 0 ? "no-jfr" : "jfr-lost",
        "The flight recorder could not run ("
            + reason
            + "), so "
            + (started == 0 ? "" : "some samples may be lost, and later ")
            + "estimated times come from samples at safepoints, which can blame a neighbour of the"
            + " true method.");
  }
}
