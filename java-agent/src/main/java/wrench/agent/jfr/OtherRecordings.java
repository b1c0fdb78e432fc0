package wrench.agent.jfr;

import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.RecordingState;
import wrench.agent.core.Notes;
import wrench.agent.hotspot.JdkInternals;
import wrench.agent.jfr.JfrBatches.Batch;

/**
 * Adapts wrench's batch as the application's recordings come and go. It runs on their threads,
 * before their {@code start} returns, and takes no lock but the recorder's own.
 */
final class OtherRecordings implements FlightRecorderListener {
  private final List<Batch> batches;
  private final Instrumentation instrumentation;
  private final Notes notes;

  OtherRecordings(List<Batch> batches, Instrumentation instrumentation, Notes notes) {
    this.batches = batches;
    this.instrumentation = instrumentation;
    this.notes = notes;
  }

  boolean anyRuns(boolean onDisk) {
    for (jdk.jfr.Recording each : FlightRecorder.getFlightRecorder().getRecordings()) {
      if (each.getState() == RecordingState.RUNNING
          && isOthers(each)
          && (!onDisk || each.isToDisk())) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void recordingStateChanged(jdk.jfr.Recording changed) {
    try {
      if (changed != null && isOthers(changed)) {
        adapt();
      }
    } catch (RuntimeException | Error fault) {
      notes.error("following another flight recording", fault);
    }
  }

  void adapt() {
    for (Batch batch : batches) {
      if (batch.isIn(RecordingState.RUNNING)) {
        boolean alone = !anyRuns(false);
        Map<String, String> wanted = DormantEvents.added(batch.settings, alone);
        if (!wanted.equals(batch.recorder.getSettings())) {
          batch.recorder.setSettings(wanted);
        }
        if (alone) {
          DormantEvents.coverLaterOnes(instrumentation, notes);
        } else if (batch.runsInMemory()) {
          moveToDisk(batch.recorder);
        }
      }
    }
  }

  /** A recording on disk drains the recorder's memory, and only those on disk get what it takes. */
  private void moveToDisk(jdk.jfr.Recording batch) {
    try {
      JdkInternals.open(instrumentation, "jdk.jfr", "jdk.jfr.Recording");
      Class<?> type =
          JdkInternals.open(instrumentation, "jdk.jfr", "jdk.jfr.internal.PlatformRecording");
      Object internal = JdkInternals.field(jdk.jfr.Recording.class, "internal").get(batch);
      synchronized (JdkInternals.field(type, "recorder").get(internal)) {
        if (anyRuns(true)) {
          JdkInternals.field(type, "toDisk").setBoolean(internal, true);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException otherJdk) {
      notes.warn("jfr-lost", "Some samples and waits went to another flight recording instead.");
    }
  }

  /** The recorder makes one numbered 0 for the moment of a dump. */
  private boolean isOthers(jdk.jfr.Recording recording) {
    for (Batch batch : batches) {
      if (batch.recorder == recording) {
        return false;
      }
    }
    return recording.getId() != 0;
  }
}
