package wrench.agent.launch;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.config.Mode;
import wrench.agent.config.Options;
import wrench.agent.core.AgentThread;
import wrench.agent.output.ProfileFile;
import wrench.agent.session.Session;

/** Does what one wrench asks, and restores the classes once that wrench is gone. */
final class Control extends AgentThread {
  private static final long POLL_NANOS = 10_000_000;
  private static final long IDLE_POLL_NANOS = 100_000_000;
  private static final long LIFE_CHECK_NANOS = 200_000_000;
  private static final AtomicReference<Control> IN_CHARGE = new AtomicReference<>();

  private static volatile boolean exiting;

  private final Mailbox mailbox;
  private final Instrumentation instrumentation;

  /** Where a recording goes when another takes its place. */
  private final ProfileFile ended;

  private volatile Session session;
  private boolean watched;
  private long askedAt = System.nanoTime();
  private long aliveAt = askedAt;

  Control(Mailbox mailbox, Instrumentation instrumentation) {
    super("control");
    this.mailbox = mailbox;
    this.instrumentation = instrumentation;
    ended = new ProfileFile(new File(mailbox.folder, "ended.wrench"));
  }

  /** Once is enough for every Control to come. */
  static void finishAtExit() {
    ExitHook.register(
        new Runnable() {
          @Override
          public void run() {
            exiting = true;
            Control control = IN_CHARGE.get();
            Session last = control == null ? null : control.session;
            if (last != null) {
              last.finish();
            }
          }
        });
  }

  void startAtLaunch(Options options) {
    IN_CHARGE.set(this);
    begin(options, "launch");
    launch();
  }

  @Override
  protected void work() {
    if (!takeCharge()) {
      return;
    }
    try {
      while (poll()) {
        pause();
      }
    } finally {
      try {
        if (session != null) {
          session.stop();
        }
      } finally {
        session = null;
        IN_CHARGE.set(null);
      }
    }
    mailbox.remove();
  }

  @Override
  protected void failed(Throwable fault) {
    if (!isEnding(true)) {
      mailbox.fail("the agent gave up after " + fault);
    }
  }

  /**
   * Anything can fail in a JVM that is ending, so wrench gets no answer and sees the end itself.
   * After {@code halt} no hook runs, and the only sign is that the JVM lists no classes.
   */
  private boolean isEnding(boolean failed) {
    return exiting || (failed && instrumentation.getAllLoadedClasses() == null);
  }

  /** Waits for a predecessor that is still restoring classes. */
  private boolean takeCharge() {
    while (IN_CHARGE.get() != this && !IN_CHARGE.compareAndSet(null, this)) {
      Control other = IN_CHARGE.get();
      if (other != null && !other.mailbox.isAbandoned()) {
        String who = other.mailbox.owner.equals("self") ? "itself" : other.mailbox.owner;
        mailbox.fail("another wrench is attached to it (process " + who + "). End that one first");
        return false;
      }
      pause();
    }
    return true;
  }

  /** Says whether to go on. */
  private boolean poll() {
    try {
      if (System.nanoTime() - aliveAt >= LIFE_CHECK_NANOS) {
        aliveAt = System.nanoTime();
        if (mailbox.isAbandoned()) {
          return false;
        }
      }
      serve();
    } catch (OutOfMemoryError full) {
      // The application may recover, and the session must then still be there.
    }
    return true;
  }

  /** Requests come in bursts, so the longer there was none, the less often it looks. */
  private void pause() {
    // An application that interrupts every thread must not set this one spinning.
    Thread.interrupted();
    long quiet = System.nanoTime() - askedAt;
    LockSupport.parkNanos(Math.min(POLL_NANOS + quiet / 100, IDLE_POLL_NANOS));
  }

  private void serve() {
    try {
      String[] request = mailbox.take();
      if (request != null) {
        Map<String, Object> reply = new HashMap<>(answer(request[1], request[2]));
        reply.put("number", request[0]);
        reply.put("recording", session != null && !session.isFinished());
        if (!isEnding(reply.containsKey("error"))) {
          mailbox.reply(reply);
        }
        askedAt = System.nanoTime();
      }
    } catch (IOException | OutOfMemoryError unheard) {
      // wrench has left, or reports that no answer came.
    }
  }

  private Map<String, Object> answer(String verb, String argument) {
    try {
      switch (verb) {
        case "start":
          return start(new Options(argument));
        case "match":
          return Matches.of(new Options(argument), instrumentation);
        case "clear":
        case "cut":
          boolean cleared = session.clear(verb.equals("cut") ? ended : null);
          session.refresh();
          return Map.of("cleared", cleared);
        case "snapshot":
          session.snapshot();
          return Map.of();
        case "stop":
          session.stop();
          return Map.of();
        case "watch":
          watched = true;
          session.watched = true;
          return Map.of();
        case "status":
          return Map.of();
        default:
          return Map.of("error", "the agent does not know the request " + verb);
      }
    } catch (IllegalArgumentException mistake) {
      return Map.of("error", String.valueOf(mistake.getMessage()));
    } catch (IOException | RuntimeException | LinkageError | VirtualMachineError fault) {
      return Map.of("error", "the agent could not " + verb + ": " + fault);
    }
  }

  /** A config that is refused leaves the recording in progress as it is. */
  private Map<String, Object> start(Options options) throws IOException {
    Map<String, Object> bad = Matches.badPattern(options);
    if (bad != null) {
      return bad;
    }
    if (options.include.isEmpty() && options.mode != Mode.OFF) {
      throw new IllegalArgumentException(
          "wrench found no code of yours in it. Name the classes to profile with `include`");
    }
    if (session == null) {
      begin(options, "attach");
    } else if (!session.adopt(options, ended)) {
      session.stop();
      File last = new File(options.output);
      if (last.exists()) {
        Mailbox.move(last, ended.path);
      }
      begin(options, "attach");
    }
    session.refresh();
    return Map.of();
  }

  private void begin(Options options, String origin) {
    session = new Session(options, instrumentation, origin, mailbox);
    session.watched = watched;
    try {
      session.start();
    } catch (RuntimeException | Error fault) {
      session.stop();
      throw fault;
    }
  }
}
