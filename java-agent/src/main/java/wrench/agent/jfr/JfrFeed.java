package wrench.agent.jfr;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.RecordingState;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.hotspot.Shutdowns;
import wrench.agent.jfr.JfrBatches.Batch;

/**
 * The flight recorder's events, for any monitor that listens. Starting the recorder takes a few
 * tenths of a second, so it waits until a monitor asks. Events arrive in batches, some seconds
 * late.
 */
public final class JfrFeed {
  /** A monitor's interest in events. It is called on one thread at a time. */
  public interface Listener {
    /** Enables its events. A long run has several recordings, numbered from 0. */
    void configure(jdk.jfr.Recording recording, int number);

    /** Gets every enabled event, its own or not, in no particular order. */
    void accept(RecordedEvent event);

    default void endOfBatch() {}

    /** The JVM is exiting, and its last batch is about to end. */
    default void beforeExit() {}
  }

  private static final long PATIENCE_STEP_NANOS = 1_000_000;
  private static final long RECORDER_EXIT_NANOS = 5_000_000_000L;
  private static final long HEAP_BYTES_TO_START = 16L << 20;
  private static final long HEAP_BYTES_TO_TURN = 3L << 20;

  private final Recording recording;

  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final JfrBatches batches;
  private final AtomicBoolean asked = new AtomicBoolean();

  private final BatchLimit limit = new BatchLimit();
  private volatile boolean wanted;
  private volatile boolean lostEvents;

  private JfrClock clock;

  public JfrFeed(Recording recording) {
    this.recording = recording;
    batches = new JfrBatches(recording, listeners);
  }

  /** Before the recorder starts. */
  public void subscribe(Listener listener) {
    listeners.add(listener);
  }

  public void startSoon() {
    if (mayStart()) {
      inBackground("flight-start", true);
    }
  }

  /** Returns when the recorder runs, has failed to, or must wait for room in the heap. */
  public void startNow() {
    if (mayStart()) {
      // The recorder's threads join the group of the thread that starts it.
      inBackground("flight-start", true).awaitEnd();
    }
  }

  public boolean isRunning() {
    Batch batch = batches.open();
    return batch != null && batch.isIn(RecordingState.RUNNING);
  }

  public boolean hasRun() {
    return batches.anyStarted();
  }

  /** Whether events are missing, though the recorder was asked for them. */
  public boolean hasGaps() {
    return lostEvents || batches.hasFailed();
  }

  /** For the event being delivered: the nanoseconds from the start of the recording to its own. */
  public long startOf(RecordedEvent event) {
    return clock.startOf(event) - recording.startedAt;
  }

  public long endOf(RecordedEvent event) {
    return startOf(event) + event.getDuration().toNanos();
  }

  /** Hands the listeners what has happened so far, unless the heap is short of room. */
  public void harvest() {
    if (recording.notes.heapCanSpare(HEAP_BYTES_TO_TURN)) {
      if (batches.open() != null || batches.hasStrays()) {
        batches.turn(false);
      }
      deliver();
    }
  }

  /** Ends the batch before it outgrows the disk or the heap, and does what had to wait. */
  public void tend() {
    Batch batch = batches.open();
    if (wanted && !asked.get()) {
      startSoon();
    } else if (batch != null && !batches.diskHasRoom()) {
      batches.turn(false);
    } else if (batches.hasStrays()
        || (batch != null && limit.isReached(recording.elapsedNanos() - batch.startedAt))) {
      harvest();
    }
  }

  /** Stops the recorder and hands over its last events. No fault of its own escapes. */
  public void end() {
    batches.startNoMore();
    try {
      if (asked.get()) {
        try {
          stopRecorder();
          deliver();
        } finally {
          discardFiles();
        }
      } else if (wanted) {
        batches.giveUp("less than 16 MB of the heap were free; raise -Xmx");
      }
    } catch (RuntimeException | Error fault) {
      recording.notes.error("reading the flight recorder", fault);
    }
  }

  /** It waits for a delivery that another thread has under way. */
  private synchronized void discardFiles() {
    batches.discardAll();
  }

  private boolean mayStart() {
    wanted = true;

    return !asked.get()
        && recording.notes.heapCanSpare(HEAP_BYTES_TO_START)
        && !asked.getAndSet(true);
  }

  private void stopRecorder() {
    if (Thread.holdsLock(batches.shutdownLock)) {
      batches.turn(false);
      return;
    }
    // A shutdown hook may be waiting for this thread, which so must never wait for that lock.
    AgentThread closer = inBackground("flight-end", false);
    while (closer.isAlive() && !Shutdowns.inProgress()) {
      LockSupport.parkNanos(PATIENCE_STEP_NANOS);
    }
    Batch last = closer.isAlive() ? batches.leaveToShutdown() : null;
    if (last != null) {
      long deadline = System.nanoTime() + RECORDER_EXIT_NANOS;
      while (!last.isIn(RecordingState.CLOSED) && System.nanoTime() - deadline < 0) {
        LockSupport.parkNanos(PATIENCE_STEP_NANOS);
      }
      synchronized (this) {
        last.written = last.ran;
        last.closed = true;
      }
    }
  }

  private AgentThread inBackground(String job, boolean first) {
    AgentThread thread =
        new AgentThread(job) {
          @Override
          protected void work() {
            batches.turn(first);
          }

          @Override
          protected void failed(Throwable fault) {
            recording.notes.error("running the flight recorder", fault);
          }
        };
    thread.launch();
    return thread;
  }

  private RecordingFile open(Batch batch, long until) throws IOException {
    clock = batch.clock;
    clock.readRate(batch.file);
    Path file = limit.admit(batch.file, until - batch.startedAt);
    try {
      return new RecordingFile(file);
    } catch (InternalError malformed) {
      throw refused(malformed);
    }
  }

  private static RecordedEvent next(RecordingFile events) throws IOException {
    try {
      return events.readEvent();
    } catch (InternalError malformed) {
      throw refused(malformed);
    }
  }

  /** With old-object samples, the JVM now and then writes a file that its own reader refuses. */
  private static IOException refused(InternalError malformed) {
    return new IOException("the JDK could not read its own file: " + malformed.getMessage());
  }

  private synchronized void deliver() {
    for (Batch batch = batches.nextWritten(); batch != null; batch = batches.nextWritten()) {
      long until = Math.min(batch.until, recording.elapsedNanos());
      boolean whole = false;
      try (RecordingFile events = open(batch, until)) {
        while (events.hasMoreEvents()) {
          RecordedEvent event = next(events);
          long at = endOf(event);
          for (int i = 0; at >= batch.from && at < until && i < listeners.size(); i++) {
            listeners.get(i).accept(event);
          }
        }
        if (!batch.recorder.isToDisk() && BatchLimit.mayHaveOverflowed(batch.file)) {
          throw new IOException("the flight recorder's memory was full.");
        }
        whole = true;
      } catch (IOException unreadable) {
        recording.notes.note("jfr-lost", "Some samples were lost: " + unreadable.getMessage());
      } finally {
        lostEvents |= !whole;
        batches.discard(batch);
        for (Listener listener : listeners) {
          listener.endOfBatch();
        }
      }
    }
  }
}
