package wrench.agent.entry;

import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import wrench.agent.monitors.AllocatedBytes;
import wrench.agent.monitors.FlightSamples;
import wrench.agent.monitors.Housekeeping;
import wrench.agent.monitors.Monitor;
import wrench.agent.monitors.Surroundings;
import wrench.agent.monitors.WallSampler;
import wrench.agent.options.Mode;
import wrench.agent.options.Options;
import wrench.agent.transform.ExtraRewrite;

/** Which monitors, and which rewriting besides the call probes, the options ask for. */
final class Watchers {
  private Watchers() {}

  /** Null for none. */
  static ExtraRewrite extraRewrite(Options options) {
    return null;
  }

  /** Called for every window, kept or not, just before its poller and its recording start. */
  static void start(Options options, Instrumentation instrumentation, List<Monitor> monitors) {}

  /** Takes out what outlives a window. Called when a session stops for good. */
  static void release() {}

  /** Called just before the recording starts. */
  static List<Monitor> monitors(Surroundings around) {
    Mode mode = around.options.mode;
    List<Monitor> monitors = new ArrayList<>();
    monitors.add(new Housekeeping(around.recording, mode == Mode.ADAPTIVE || mode == Mode.EXACT));
    if (mode.takesSamples()) {
      monitors.add(new WallSampler(around));
      if (around.flight != null) {
        around.flight.subscribe(new FlightSamples(around));
      }
    }
    if (mode == Mode.SAMPLE && around.flight != null) {
      around.flight.startNow();
    }
    monitors.add(new AllocatedBytes(around.recording));
    return monitors;
  }
}
