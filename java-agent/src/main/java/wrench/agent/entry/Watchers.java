package wrench.agent.entry;

import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import wrench.agent.monitors.AllocatedBytes;
import wrench.agent.monitors.BlockMonitor;
import wrench.agent.monitors.GcMonitor;
import wrench.agent.monitors.Housekeeping;
import wrench.agent.monitors.LockTraceMonitor;
import wrench.agent.monitors.Monitor;
import wrench.agent.monitors.Starting;
import wrench.agent.monitors.Surroundings;
import wrench.agent.monitors.ThreadMonitor;
import wrench.agent.monitors.WallSampler;
import wrench.agent.options.Mode;
import wrench.agent.options.Options;
import wrench.agent.runtime.BootClasses;
import wrench.agent.runtime.ThreadMeters;
import wrench.agent.transform.ExtraRewrite;
import wrench.agent.transform.LockRewrite;
import wrench.agent.transform.ThreadExitHook;

/** Which monitors, and which rewriting besides the call probes, the options ask for. */
final class Watchers {
  /** It outlives windows, because changing Thread costs the JIT some of its work. */
  private static volatile ThreadExitHook exitHook;

  private Watchers() {}

  /** Null for none. */
  static ExtraRewrite extraRewrite(Options options) {
    if (!tracesLocks(options)) {
      return null;
    }
    BootClasses.define("WrenchProbe0Locks");
    return new LockRewrite();
  }

  /** Called for every window, kept or not, just before its poller and its recording start. */
  static void start(Options options, Instrumentation instrumentation, List<Monitor> monitors) {
    if (options.threadsMillis > 0) {
      if (options.delayMillis == 0 && ThreadMonitor.isAlone()) {
        exitHook(instrumentation).installBeforeNextThread();
      } else {
        exitHook(instrumentation).run();
      }
    }
    for (Monitor monitor : monitors) {
      if (monitor instanceof Starting) {
        ((Starting) monitor).start();
      }
    }
  }

  /** Takes out what outlives a window. Called when a session stops for good. */
  static void release() {
    ThreadExitHook hook = exitHook;
    exitHook = null;
    if (hook != null) {
      hook.remove();
    }
  }

  /** Called just before the recording starts. */
  static List<Monitor> monitors(Surroundings around) {
    Mode mode = around.options.mode;
    List<Monitor> monitors = new ArrayList<>();
    monitors.add(new Housekeeping(around.recording, mode == Mode.ADAPTIVE || mode == Mode.EXACT));
    if (mode.takesSamples()) {
      monitors.add(new WallSampler(around));
    }
    addWatchersOfWaiting(around, monitors);
    if (mode == Mode.SAMPLE && around.flight != null) {
      around.flight.startNow();
    }
    monitors.add(new AllocatedBytes(around.recording));
    return monitors;
  }

  /** The slowest to start comes first, so that the others' baselines leave it out. */
  private static void addWatchersOfWaiting(Surroundings around, List<Monitor> monitors) {
    Options options = around.options;
    boolean managed = ThreadMeters.HAS_MANAGEMENT;
    boolean locks = !options.locks.equals("off");
    if (locks && managed) {
      monitors.add(new BlockMonitor(around, tracesLocks(options)));
    }
    if (tracesLocks(options)) {
      monitors.add(new LockTraceMonitor(around.recording));
    }
    if (options.gcMillis > 0 && managed) {
      monitors.add(new GcMonitor(around));
    }
    if (options.threadsMillis > 0) {
      monitors.add(new ThreadMonitor(around, exitHook(around.instrumentation)));
    }
    if (!managed && (locks || options.gcMillis > 0 || options.threadsMillis > 0)) {
      around.recording.notes.note(
          "no-management",
          "This runtime has no module java.management, so threads have states but no meters, and"
              + " blocks, deadlocks and garbage collection are not watched.");
    }
  }

  private static boolean tracesLocks(Options options) {
    return options.locks.equals("trace");
  }

  private static ThreadExitHook exitHook(Instrumentation instrumentation) {
    if (exitHook == null) {
      exitHook = new ThreadExitHook(instrumentation);
    }
    return exitHook;
  }
}
