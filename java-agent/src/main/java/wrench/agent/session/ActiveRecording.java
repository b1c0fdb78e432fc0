package wrench.agent.session;

import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import wrench.agent.config.Options;
import wrench.agent.core.Recording;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.HookDispatch;
import wrench.agent.features.Monitor;
import wrench.agent.hotspot.EarlySettings;
import wrench.agent.hotspot.ThreadMeters;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.output.TotalsReading;

/** A recording with the monitors that feed it. */
final class ActiveRecording {
  final Recording recording;
  final List<Monitor> monitors = new ArrayList<>();
  final String id = Long.toHexString(System.nanoTime() * 31 + System.currentTimeMillis());

  /** False while the delay lasts: calls are counted only so that the probes are ready and quick. */
  final boolean kept;

  private final JfrFeed jfr;
  private final Poller poller;
  private boolean stopped;

  ActiveRecording(
      Options options,
      Instrumentation instrumentation,
      Recording recording,
      HookDispatch dispatch,
      boolean kept,
      Runnable refreshProfile) {

    this.recording = recording;
    this.kept = kept;
    EarlySettings.agentStarts();
    jfr = kept && ThreadMeters.hasModule("jdk.jfr") ? new JfrFeed(recording) : null;
    monitors.add(new Upkeep(recording));
    FeatureContext context =
        new FeatureContext(options, instrumentation, recording, jfr, refreshProfile);
    if (dispatch != null) {
      monitors.add(dispatch.into(context));
    }
    if (kept) {
      monitors.addAll(Features.monitors(context));
    }
    poller = new Poller("monitor", monitors, recording.notes);
  }

  void start() {
    for (Monitor monitor : monitors) {
      monitor.start();
    }
    // Starting a thread must not be counted, and a poll must not read the clock before it is set.
    poller.held = true;
    poller.launch();
    recording.start();
    poller.held = false;
  }

  /** Brings the monitors up to date for a snapshot. The caller holds no lock. */
  void collect() {
    for (int i = monitors.size() - 1; i >= 0; i--) {
      try {
        monitors.get(i).collect();
      } catch (RuntimeException | Error fault) {
        recording.notes.error("collecting", fault);
      }
    }
    warnOfLateSettings();
  }

  /** The caller holds no lock. */
  void closeInterval() {
    for (Monitor monitor : monitors) {
      monitor.endOfInterval();
    }
    TotalsReading.closeInterval(recording, monitors);
  }

  /** Brings in the flight recorder's events. The caller holds no lock. */
  void harvest() {
    if (jfr != null) {
      jfr.harvest();
    }
  }

  void tendJfr() {
    if (jfr != null) {
      jfr.tend();
    }
  }

  boolean hasJfr() {
    return jfr != null && jfr.isRunning();
  }

  /** Ends the recording, once. The caller holds no lock. */
  void stop() {
    try {
      stopRecording();
      warnOfLateSettings();
    } finally {
      if (jfr != null) {
        jfr.end();
      }
    }
  }

  private void warnOfLateSettings() {
    try {
      List<String> late = EarlySettings.changed();
      if (!late.isEmpty()) {
        recording.notes.warn(
            "early-start",
            "The application set "
                + String.join(", ", late)
                + " in its code. The JDK reads such a property only once, and under wrench may have"
                + " done so already. Give it on the command line, with -D.");
      }
    } catch (RuntimeException | Error fault) {
      recording.notes.error("reading the system properties", fault);
    }
  }

  private synchronized void stopRecording() {
    if (stopped) {
      return;
    }
    stopped = true;
    try {
      for (int i = 0; i < monitors.size(); i++) {
        monitors.get(i).beforeStop();
      }
      recording.stop();
    } finally {
      poller.halt(true);
      for (int i = monitors.size() - 1; i >= 0; i--) {
        Monitor monitor = monitors.get(i);
        try {
          monitor.stop();
        } catch (RuntimeException | Error fault) {
          recording.notes.error("stopping " + monitor.getClass().getSimpleName(), fault);
        }
      }
    }
  }
}
