package wrench.agent.entry;

import java.lang.instrument.Instrumentation;
import java.util.List;
import wrench.agent.monitors.FlightFeed;
import wrench.agent.monitors.Housekeeping;
import wrench.agent.monitors.Monitor;
import wrench.agent.monitors.Surroundings;
import wrench.agent.options.Options;
import wrench.agent.runtime.Recording;
import wrench.agent.runtime.ThreadMeters;

/** A recording with the monitors that feed it. */
final class Window {
  final Recording recording;
  final List<Monitor> monitors;
  final String id = Long.toHexString(System.nanoTime() * 31 + System.currentTimeMillis());

  /** False while the delay lasts: calls are counted only so that the probes are ready and quick. */
  final boolean kept;

  private final Options options;
  private final Instrumentation instrumentation;
  private final FlightFeed flight;
  private final Poller poller;
  private boolean stopped;

  Window(
      Options options,
      Instrumentation instrumentation,
      Recording recording,
      boolean kept,
      Runnable refreshProfile) {
    this.options = options;
    this.instrumentation = instrumentation;
    this.recording = recording;
    this.kept = kept;
    flight = kept && ThreadMeters.hasModule("jdk.jfr") ? new FlightFeed(recording) : null;
    monitors =
        kept
            ? Watchers.monitors(
                new Surroundings(options, instrumentation, recording, flight, refreshProfile))
            : List.of(new Housekeeping(recording, false));
    poller = new Poller("monitor", monitors, recording.notes);
  }

  void start() {
    Watchers.start(options, instrumentation, monitors);
    // Starting a thread must not be counted, and a poll must not read the clock before it is set.
    poller.held = true;
    poller.launch();
    recording.start();
    poller.held = false;
  }

  /** Brings in the flight recorder's events. The caller holds no lock. */
  void harvest() {
    if (flight != null) {
      flight.harvest();
    }
  }

  void tendFlight() {
    if (flight != null) {
      flight.tend();
    }
  }

  boolean hasFlight() {
    return flight != null && flight.isRunning();
  }

  /** Ends the window, once. The caller holds no lock. */
  void stop() {
    try {
      stopRecording();
    } finally {
      if (flight != null) {
        flight.end();
      }
    }
  }

  private synchronized void stopRecording() {
    if (stopped) {
      return;
    }
    stopped = true;
    try {
      recording.stop();
    } finally {
      poller.halt(true);
      for (Monitor monitor : monitors) {
        try {
          monitor.stop();
        } catch (RuntimeException | Error fault) {
          recording.notes.error("stopping " + monitor.getClass().getSimpleName(), fault);
        }
      }
    }
  }
}
