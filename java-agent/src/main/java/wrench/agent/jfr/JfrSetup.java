package wrench.agent.jfr;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Field;
import jdk.jfr.FlightRecorder;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Notes;
import wrench.agent.core.Recording;
import wrench.agent.hotspot.DiagnosticCommands;
import wrench.agent.hotspot.JdkInternals;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.RecorderThreads;

/** Brings the flight recorder up, with deep stacks and out of the application's output. */
final class JfrSetup {
  private static final int STACK_DEPTH = 1024;
  private static final int LEVEL_OFF = 0;
  private static final String STDOUT_LOG = "#0: stdout ";

  private JfrSetup() {}

  /** A recorder that someone else brought up stays as it is. */
  static void initialise(Recording recording) {
    if (!FlightRecorder.isInitialized()) {
      bringUp(recording);
    }
    for (Thread thread : RecorderThreads.all()) {
      AgentThread.noteIfOwn(thread);
    }
  }

  /** On disk it would write every second, and so meet a full disk before wrench has. */
  static void writeOnlyWhenFull(Instrumentation instrumentation, jdk.jfr.Recording batch) {
    try {
      Class<?> type =
          JdkInternals.open(instrumentation, "jdk.jfr", "jdk.jfr.internal.PlatformRecording");
      JdkInternals.open(instrumentation, "jdk.jfr", "jdk.jfr.Recording");
      Object internal = JdkInternals.field(jdk.jfr.Recording.class, "internal").get(batch);
      JdkInternals.field(type, "flushInterval").set(internal, null);
    } catch (ReflectiveOperationException | RuntimeException otherJdk) {
      // JDK 11 has no such writes, and elsewhere the looks at the disk remain.
    }
  }

  private static void bringUp(Recording recording) {
    Instrumentation instrumentation = recording.classes.instrumentation;
    String flags = String.valueOf(JvmFlags.all());
    if (!flags.contains("stackdepth")) {
      deepenStacks(instrumentation);
    }
    if (!flags.contains("StartFlightRecording")) {
      silenceLog(instrumentation);
    }
    respectOff(instrumentation);
    Thread.UncaughtExceptionHandler quiet = new Quiet(recording.notes);
    try {
      FlightRecorder.getFlightRecorder();
    } finally {
      for (Thread thread : PlatformThreads.all()) {
        if (RecorderThreads.includes(thread)) {
          thread.setUncaughtExceptionHandler(quiet);
        }
      }
    }
  }

  /** The recorder cuts stacks at 64 frames, and only before it starts can that change. */
  private static void deepenStacks(Instrumentation instrumentation) {
    try {
      JdkInternals.open(instrumentation, "jdk.jfr", "jdk.jfr.internal.Options")
          .getMethod("setStackDepth", Integer.class)
          .invoke(null, STACK_DEPTH);
    } catch (ReflectiveOperationException | RuntimeException otherJdk) {
      // Stacks are then cut sooner, and say so.
    }
  }

  /** By default the JVM logs the recorder's troubles, such as a full heap, to standard output. */
  private static void silenceLog(Instrumentation instrumentation) {
    try {
      String outputs = DiagnosticCommands.execute(instrumentation, "VM.log list");
      int start = outputs.indexOf(STDOUT_LOG) + STDOUT_LOG.length();
      String[] settings = outputs.substring(start, outputs.indexOf('\n', start)).trim().split(" ");
      if (settings[0].startsWith("all=warning") && !settings[0].contains("jfr")) {
        // Left out, the decorators would return to their defaults.
        String decorators = settings.length > 1 ? settings[1] : "none";
        DiagnosticCommands.execute(
            instrumentation, "VM.log what=jfr=off,jfr+system=off decorators=" + decorators);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError cannot) {
      // The recorder works all the same.
    }
  }

  /**
   * The recorder's Java side takes a log that is off, as under {@code -Xlog:disable}, for one that
   * wants everything, and may then start a thread that formats every event.
   */
  private static void respectOff(Instrumentation instrumentation) {
    try {
      Class<?> tags = JdkInternals.open(instrumentation, "jdk.jfr", "jdk.jfr.internal.LogTag");
      // The levels are read from the JVM as this class initialises.
      Class.forName("jdk.jfr.internal.Logger", true, tags.getClassLoader());
      Field level = tags.getDeclaredField("tagSetLevel");
      level.setAccessible(true);
      for (Object tag : tags.getEnumConstants()) {
        if (level.getInt(tag) == LEVEL_OFF) {
          level.setInt(tag, Integer.MAX_VALUE);
        }
      }
    } catch (ReflectiveOperationException | RuntimeException otherJdk) {
      // The JVM still drops the messages.
    }
  }

  /** A full heap can end a thread of the recorder, and the default handler would print that. */
  private static final class Quiet implements Thread.UncaughtExceptionHandler {
    private final Notes notes;

    Quiet(Notes notes) {
      this.notes = notes;
    }

    @Override
    public void uncaughtException(Thread ended, Throwable fault) {
      try {
        notes.error("the flight recorder's work", fault);
      } catch (Throwable noRoom) {
        // The JVM prints what a handler throws, and even the words above need room.
      }
    }
  }
}
