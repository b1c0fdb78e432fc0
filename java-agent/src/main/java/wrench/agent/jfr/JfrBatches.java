package wrench.agent.jfr;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import jdk.jfr.FlightRecorder;
import jdk.jfr.RecordingState;
import wrench.agent.core.Recording;
import wrench.agent.hotspot.DefaultZone;
import wrench.agent.hotspot.EarlySettings;

/**
 * Runs the flight recorder as a series of recordings, each with its own file. Where they can, they
 * stay in the recorder's memory until the disk is known to have room.
 *
 * <p>The recorder's own shutdown hook destroys it, so every call into it holds the lock that the
 * JVM's shutdown takes first. No caller may hold a lock that the agent's exit needs.
 */
final class JfrBatches {
  /** In memory, the JDKs between these forget a thread that has ended, and so lose its events. */
  private static final boolean CAN_STAY_IN_MEMORY =
      Runtime.version().feature() == 11 || Runtime.version().feature() >= 21;

  final Object shutdownLock = Class.forName(Object.class.getModule(), "java.lang.Shutdown");

  private final Recording recording;
  private final List<JfrFeed.Listener> listeners;
  private final JfrDisk disk = new JfrDisk();

  /** A batch is listed before it has anything to clean up, and stays until that is done. */
  private final List<Batch> all = new CopyOnWriteArrayList<>();

  private final OtherRecordings others;
  private boolean joined;
  private JfrExit exit;
  private volatile Batch open;
  private volatile boolean ended;
  private volatile int started;
  private volatile boolean gaveUp;
  private volatile Throwable failure;

  static final class Batch {
    volatile jdk.jfr.Recording recorder;
    Map<String, String> settings;
    JfrClock clock;
    Path file;

    /** Whether it stayed in the recorder's memory, and that has been written to its file. */
    boolean dumped;

    long startedAt;
    long from;
    long until = Long.MAX_VALUE;

    volatile boolean ran;

    /** Its file is whole, and no one has taken it yet. */
    volatile boolean written;

    volatile boolean closed;

    /** The recorder's own shutdown hook may have stopped it, and written its file. */
    boolean runsInMemory() {
      return isIn(RecordingState.RUNNING) && !recorder.isToDisk();
    }

    boolean isIn(RecordingState state) {
      return recorder != null && recorder.getState() == state;
    }
  }

  JfrBatches(Recording recording, List<JfrFeed.Listener> listeners) {
    this.recording = recording;
    this.listeners = listeners;
    others = new OtherRecordings(all, recording.classes.instrumentation, recording.notes);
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
    return disk.hasRoom();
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
        boolean wanted = last != null || (first && !ended);
        boolean room = wanted && hasRoom(last);
        if (room && last != null && last.runsInMemory()) {
          dump(last);
        }
        open = room && !ended ? start() : null;
        if (last != null && open != null && !last.dumped && open.recorder.isToDisk()) {
          // Both files have the time in which both ran.
          last.until = open.from = open.startedAt;
        }
        for (Batch batch : all) {
          if (batch != open) {
            close(batch);
          }
        }
        if (open != null) {
          others.adapt();
        } else {
          leaveRecorder();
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

  /** Without room, what the running batch has in memory is dropped. It may be null. */
  private boolean hasRoom(Batch running) {
    try {
      disk.requireRoom();
      return true;
    } catch (IOException full) {
      disk.releaseRoom();
      if (running != null && running.runsInMemory()) {
        writeNoMore(running);
        running.ran = false;
      }
      giveUp(full.getMessage());
      return false;
    }
  }

  private void dump(Batch batch) {
    try {
      batch.recorder.dump(batch.file);
      batch.dumped = true;
    } catch (IOException unwritable) {
      batch.ran = false;
      giveUp(unwritable.toString());
    }
    writeNoMore(batch);
  }

  private static void writeNoMore(Batch batch) {
    try {
      batch.recorder.setDumpOnExit(false);
      batch.recorder.setDestination(null);
    } catch (IOException withoutAFile) {
      throw new UncheckedIOException(withoutAFile);
    }
  }

  private void joinRecorder() {
    EarlySettings.recorderStarts();
    JfrSetup.initialise(recording);
    FlightRecorder.addListener(others);
    Runnable lastLook =
        new Runnable() {
          @Override
          public void run() {
            try {
              for (JfrFeed.Listener listener : listeners) {
                listener.beforeExit();
              }
            } finally {
              for (Batch batch : all) {
                if (batch.isIn(RecordingState.RUNNING)) {
                  hasRoom(batch);
                }
              }
            }
          }
        };
    exit = JfrExit.install(lastLook, recording.notes);
  }

  private void leaveRecorder() {
    disk.releaseRoom();
    if (joined) {
      FlightRecorder.removeListener(others);
    }
    if (exit != null) {
      exit.uninstall();
    }
    joined = false;
    exit = null;
  }

  private Batch start() {
    Batch batch = new Batch();
    all.add(batch);
    try {
      batch.file = disk.newFile();
      if (!CAN_STAY_IN_MEMORY) {
        disk.reserveRoom();
      }
      if (!joined) {
        joined = true;
        joinRecorder();
      }
      batch.clock = new JfrClock(recording);
      batch.recorder = new jdk.jfr.Recording();
      batch.recorder.setName("wrench");
      batch.recorder.setDestination(batch.file);
    } catch (IOException | ReflectiveOperationException cannot) {
      giveUp(cannot.toString());
      return null;
    }
    batch.recorder.setDumpOnExit(true);
    for (JfrFeed.Listener listener : listeners) {
      listener.configure(batch.recorder, started);
    }
    boolean alone = !others.anyRuns(false);
    batch.settings = batch.recorder.getSettings();
    batch.recorder.setSettings(DormantEvents.added(batch.settings, alone));
    batch.recorder.setToDisk(!alone || !CAN_STAY_IN_MEMORY);
    JfrSetup.writeOnlyWhenFull(recording.classes.instrumentation, batch.recorder);
    batch.recorder.start();
    started++;
    batch.startedAt = System.nanoTime() - recording.startedAt;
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
