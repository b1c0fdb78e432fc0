package wrench.agent.session;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.instrument.Instrumentation;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import wrench.agent.config.Mode;
import wrench.agent.config.Options;
import wrench.agent.config.Selector;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Calibration;
import wrench.agent.core.Classes;
import wrench.agent.core.Methods;
import wrench.agent.core.Notes;
import wrench.agent.core.Recording;
import wrench.agent.core.TimingBudget;
import wrench.agent.core.TimingPolicy;
import wrench.agent.core.TimingPolicy.Timed;
import wrench.agent.features.Advice;
import wrench.agent.features.HookDispatch;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.output.ProcessFacts;
import wrench.agent.output.ProfileFile;
import wrench.agent.rewrite.Hooks;
import wrench.agent.rewrite.LoadedClasses;
import wrench.agent.rewrite.MissedClasses;
import wrench.agent.rewrite.Transformer;

/** One config at work in this JVM, from the rewriting of its classes to their restoring. */
public final class Session {
  /** Whether somebody reads each refresh as it comes. */
  public volatile boolean watched;

  private final Instrumentation instrumentation;
  private final Notes notes = new Notes();
  private final Selector selector;
  private final Methods methods;
  private final Classes classes;
  private final Transformer transformer;
  private final LoadedClasses loaded;
  private final HookDispatch dispatch;
  private final ProfileFile file;
  private final Map<String, Object> facts;
  private final Object writing = new Object();

  /**
   * Orders changes of recording. Its holder may wait for the JVM's shutdown, so the exit shuns it.
   */
  private final Object changing = new Object();

  private volatile Options options;
  private volatile ActiveRecording active;
  private volatile boolean finishing;
  private volatile Schedule schedule;
  private volatile Poller scheduler;
  private boolean finalWritten;
  private boolean restored;

  /** {@code progress} may be null. */
  public Session(
      Options options,
      Instrumentation instrumentation,
      String origin,
      LoadedClasses.Progress progress) {
    this.options = options;
    this.instrumentation = instrumentation;
    Features.prepare(options);
    selector = new Selector(options);
    methods = new Methods(options.memoryBytes);
    classes = new Classes(instrumentation, methods);
    List<Advice> advice = Features.advice(options);
    Hooks hooks =
        new Hooks(Advice.hooksOf(advice), options.entryPoints, !origin.equals("attach"), notes);
    transformer =
        new Transformer(selector, options.mode, Features.rewrites(options), hooks, methods, notes);
    loaded = new LoadedClasses(instrumentation, transformer, progress);
    dispatch = advice.isEmpty() ? null : new HookDispatch(advice, hooks, loaded, notes);
    file =
        options.output == null
            ? ProfileFile.inFolder(new File(options.folder))
            : new ProfileFile(new File(options.output));
    facts = ProcessFacts.describe();
    facts.put("origin", origin);
    if (origin.equals("attach")) {
      if (options.mode.countsCalls()) {
        notes.note(
            "running-methods",
            "Calls that began before the recording, such as a server's main loop, are not counted;"
                + " the calls that they make are.");
      }
      if (options.mode.takesSamples() && !JvmFlags.has("-XX:+DebugNonSafepoints")) {
        notes.note(
            "inexact-samples",
            "Estimated times may go to a caller of the true method. For exact samples, start the JVM"
                + " with the flags of `wrench agent --jvm-flags`.");
      }
    }
  }

  public void start() {
    synchronized (changing) {
      if (options.mode.countsCalls()) {
        warmUp();
      }
      ActiveRecording first = newRecording(options, options.delayMillis == 0);
      active = first;
      FullHeapWarmUp.run(first.recording);
      if (selectsClasses()) {
        loaded.rewrite();
      }
      first.start();
      startSchedule();
    }
  }

  ActiveRecording active() {
    return active;
  }

  public boolean isFinished() {
    return finishing;
  }

  /**
   * Records afresh, and says whether it could. What was recorded goes to {@code ended}, or is
   * forgotten if that is null.
   */
  public boolean clear(ProfileFile ended) throws IOException {
    synchronized (changing) {
      return !finishing && nextRecording(options, true, ended);
    }
  }

  /** Records afresh under other options, if that needs no class to be rewritten. */
  public boolean adopt(Options next, ProfileFile ended) throws IOException {
    synchronized (changing) {
      if (finishing || !options.rewritesLike(next)) {
        return false;
      }
      scheduler.halt(false);
      try {
        return nextRecording(next, next.delayMillis == 0, ended);
      } finally {
        startSchedule();
      }
    }
  }

  void endDelay(Schedule caller) {
    synchronized (changing) {
      if (caller == schedule && !finishing && !active.kept) {
        active.stop();
        open(options, true);
      }
    }
  }

  void endDuration(Schedule caller) {
    synchronized (changing) {
      if (caller == schedule) {
        stop();
      }
    }
  }

  /** Writes the profile so far, with the latest samples. */
  public void snapshot() throws IOException {
    active.harvest();
    active.collect();
    write(false);
  }

  /** The periodic snapshot. A failure, such as a full disk, leaves the last one in place. */
  public void refresh() {
    try {
      active.collect();
      write(false);
    } catch (IOException failure) {
      // The final profile tries again, and reports it.
    }
  }

  /** Ends the recording and writes the final profile. The JVM is about to exit. */
  public void finish() {
    finishing = true;
    if (scheduler == null) {
      return;
    }
    try {
      scheduler.halt(false);
      active.stop();
      write(true);
    } catch (IOException | RuntimeException | Error failure) {
      if (facts.get("origin").equals("launch")) {
        // System.err may be the application's own by now.
        new PrintStream(new FileOutputStream(FileDescriptor.err), true)
            .println("wrench: could not write " + file.path + ": " + failure);
      }
    }
  }

  /** Finishes, and gives the classes their own code back. */
  public void stop() {
    synchronized (changing) {
      finish();
      if (active != null) {
        active.stop();
      }
      Features.release();
      if (dispatch != null) {
        dispatch.release();
      }
      if (!restored && selectsClasses()) {
        restored = true;
        if (!loaded.restore() && scheduler != null) {
          rewriteFinalProfile();
        }
      }
    }
  }

  /** So that it names the classes that could not be restored. */
  private void rewriteFinalProfile() {
    synchronized (writing) {
      finalWritten = false;
    }
    finish();
  }

  /** The probes pass over the agent's threads, so only an ordinary one takes all their paths. */
  private void warmUp() {
    if (!(Thread.currentThread() instanceof AgentThread)) {
      Calibration.warmUp(instrumentation);
      return;
    }
    FutureTask<Void> task =
        new FutureTask<>(
            new Runnable() {
              @Override
              public void run() {
                Calibration.warmUp(instrumentation);
              }
            },
            null);
    new Thread(task, "warm-up of wrench").start();
    try {
      task.get();
    } catch (ExecutionException | InterruptedException failure) {
      throw new IllegalStateException("the probes failed their warm-up: " + failure, failure);
    }
  }

  private void startSchedule() {
    schedule = new Schedule(this, options);
    scheduler = new Poller("writer", List.of(schedule), notes);
    scheduler.launch();
  }

  private boolean nextRecording(Options next, boolean kept, ProfileFile ended) throws IOException {
    active.stop();
    try {
      if (ended != null) {
        synchronized (writing) {
          write(ended, true);
        }
      }
    } finally {
      open(next, kept);
    }
    return true;
  }

  private void open(Options next, boolean kept) {
    ActiveRecording fresh = newRecording(next, kept);
    synchronized (writing) {
      options = next;
      // A periodic snapshot collects without the lock, and must not find it half started.
      try {
        fresh.start();
      } finally {
        active = fresh;
      }
    }
    if (finishing) {
      fresh.stop();
    }
  }

  private boolean selectsClasses() {
    return options.mode != Mode.OFF || transformer.rewrites();
  }

  private ActiveRecording newRecording(Options options, boolean kept) {
    Timed timed = options.mode == Mode.COUNT ? Timed.NONE : Timed.NOT_YET;
    if (kept && options.mode == Mode.EXACT) {
      timed = Timed.ALL;
    } else if (kept && options.mode == Mode.ADAPTIVE) {
      timed = Timed.AFFORDABLE;
    }
    Runnable refreshSoon =
        new Runnable() {
          @Override
          public void run() {
            if (scheduler != null) {
              schedule.refreshSoon();
              scheduler.hurry();
            }
          }
        };
    TimingPolicy policy =
        new TimingPolicy(timed, new TimingBudget(options.budgetPercent / 100), methods.counters);
    Recording recording = new Recording(methods, classes, notes, policy, options.stackDepth);
    return new ActiveRecording(options, instrumentation, recording, dispatch, kept, refreshSoon);
  }

  private void write(boolean last) throws IOException {
    synchronized (writing) {
      if (finalWritten || (finishing && !last)) {
        return;
      }
      write(file, last);
      finalWritten = last;
    }
  }

  private void write(ProfileFile target, boolean last) throws IOException {
    ActiveRecording written = active;
    Map<String, Object> description = new LinkedHashMap<>(facts);
    description.put("config", options.asConfig());
    description.put("id", facts.get("host") + "-" + facts.get("pid") + "-" + written.id);
    description.put("state", !written.kept ? "waiting" : last ? "final" : "snapshot");
    if (selectsClasses()) {
      MissedClasses.report(instrumentation, transformer);
      PatternReport.describe(selector, transformer, notes, description);
    }
    target.write(written.recording, written.kept, written.monitors, description);
  }
}
