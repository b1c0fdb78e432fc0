package wrench.agent.entry;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.instrument.Instrumentation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.options.Mode;
import wrench.agent.options.Options;
import wrench.agent.options.Selector;
import wrench.agent.output.ProcessFacts;
import wrench.agent.output.ProfileFile;
import wrench.agent.runtime.Calibration;
import wrench.agent.runtime.Classes;
import wrench.agent.runtime.Methods;
import wrench.agent.runtime.Notes;
import wrench.agent.runtime.Recording;
import wrench.agent.runtime.TimingPolicy.Timed;
import wrench.agent.transform.LoadedClasses;
import wrench.agent.transform.Transformer;

/** One config at work in this JVM, from the rewriting of its classes to their restoring. */
final class Session {
  private final Options options;
  private final Instrumentation instrumentation;
  private final Notes notes = new Notes();
  private final Selector selector;
  private final Methods methods;
  private final Classes classes;
  private final Transformer transformer;
  private final LoadedClasses loaded;
  private final ProfileFile file;
  private final Map<String, Object> facts;
  private final Object writing = new Object();
  private volatile Window window;
  private volatile boolean finishing;
  private Schedule schedule;
  private Poller scheduler;
  private boolean finalWritten;
  private boolean restored;

  Session(Options options, Instrumentation instrumentation, String origin) {
    this.options = options;
    this.instrumentation = instrumentation;
    selector = new Selector(options);
    methods = new Methods(options.memoryBytes);
    classes = new Classes(instrumentation, methods);
    transformer =
        new Transformer(selector, options.mode, Watchers.extraRewrite(options), methods, notes);
    loaded = new LoadedClasses(instrumentation, transformer);
    file =
        options.output == null
            ? ProfileFile.inFolder(new File(options.folder))
            : new ProfileFile(new File(options.output));
    facts = ProcessFacts.describe();
    facts.put("origin", origin);
    facts.put("config", options.asConfig());
  }

  /** {@code progress} may be null. */
  void start(LoadedClasses.Progress progress) {
    if (options.mode.countsCalls()) {
      Calibration.warmUp(instrumentation);
    }
    Window first = newWindow(options.delayMillis == 0);
    if (selectsClasses()) {
      loaded.rewrite(progress);
    }
    window = first;
    schedule = new Schedule(this, options);
    scheduler = new Poller("writer", List.of(schedule), notes);
    scheduler.launch();
    first.start();
  }

  Window window() {
    return window;
  }

  /** Forgets what was recorded, and records afresh. */
  void clear() {
    window.stop();
    Window next = newWindow(true);
    synchronized (writing) {
      window = next;
      next.start();
    }
    if (finishing) {
      next.stop();
    }
  }

  /** Writes the profile so far, with the latest samples. */
  void snapshot() throws IOException {
    window.harvest();
    write(false);
  }

  /** The periodic snapshot. A failure, such as a full disk, leaves the last one in place. */
  void refresh() {
    try {
      write(false);
    } catch (IOException failure) {
      // The final profile tries again, and reports it.
    }
  }

  /** Ends the recording and writes the final profile. The JVM is about to exit. */
  void finish() {
    finishing = true;
    try {
      scheduler.halt(false);
      window.stop();
      write(true);
    } catch (IOException | RuntimeException | Error failure) {
      // System.err may be the application's own by now.
      new PrintStream(new FileOutputStream(FileDescriptor.err), true)
          .println("wrench: could not write " + file.path + ": " + failure);
    }
  }

  /** Finishes, and gives the classes their own code back. {@code progress} may be null. */
  void stop(LoadedClasses.Progress progress) {
    finish();
    synchronized (loaded) {
      if (!restored && selectsClasses()) {
        restored = true;
        loaded.restore(progress);
      }
    }
  }

  private boolean selectsClasses() {
    return options.mode != Mode.OFF || transformer.rewrites();
  }

  private Window newWindow(boolean kept) {
    Timed timed = Timed.NONE;
    if (kept && options.mode == Mode.EXACT) {
      timed = Timed.ALL;
    } else if (kept && options.mode == Mode.ADAPTIVE) {
      timed = Timed.AFFORDABLE;
    }
    Runnable refreshSoon =
        new Runnable() {
          @Override
          public void run() {
            schedule.refreshSoon();
            scheduler.hurry();
          }
        };
    Recording recording = new Recording(methods, classes, notes, timed, options.stackDepth);
    return new Window(options, instrumentation, recording, kept, refreshSoon);
  }

  private void write(boolean last) throws IOException {
    synchronized (writing) {
      if (finalWritten || (finishing && !last)) {
        return;
      }
      Window written = window;
      Map<String, Object> description = new LinkedHashMap<>(facts);
      description.put("id", facts.get("host") + "-" + facts.get("pid") + "-" + written.id);
      description.put("state", !written.kept ? "waiting" : last ? "final" : "snapshot");
      if (selectsClasses()) {
        PatternReport.describe(selector, transformer, notes, description);
      }
      file.write(written.recording, written.kept, written.monitors, description);
      finalWritten = last;
    }
  }
}
