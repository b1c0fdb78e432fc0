package wrench.agent;

import java.io.File;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TimeZone;

/** One {@code jdk.jfr.Recording}. It takes reflection, as the class is no part of Java SE 8. */
final class Java8Recorder {
  private static final int STACK_DEPTH = 512;
  static final long MOST_BYTES = 250L << 20;
  private static final String ZONE = "user.timezone";

  private final Class<?> type = Class.forName("jdk.jfr.Recording");
  private final Object recording;

  /** Starts it. The JVM writes the file when the recording stops, or at exit. */
  Java8Recorder(String name, String mode, File file) throws ReflectiveOperationException {
    // The recorder's use of the local time would keep the application from choosing its zone.
    Field zone = TimeZone.class.getDeclaredField("defaultTimeZone");
    zone.setAccessible(true);
    boolean zoneIsOpen = zone.get(null) == null;
    String zoneBefore = System.getProperty(ZONE, "");
    try {
      deepenStacks();
      recording = type.getConstructor().newInstance();
      call("setName", String.class, name);
      call("setSettings", Map.class, settings(mode));
      call("setMaxSize", long.class, MOST_BYTES);
      call("setDumpOnExit", boolean.class, true);
      begin(file);
    } finally {
      // Only the lazy choice of a zone, unlike setDefault, writes the property.
      if (zoneIsOpen && !zoneBefore.equals(System.getProperty(ZONE, ""))) {
        zone.set(null, null);
        System.setProperty(ZONE, zoneBefore);
      }
    }
  }

  static boolean exists() {
    try {
      return (Boolean)
          Class.forName("jdk.jfr.FlightRecorder").getMethod("isAvailable").invoke(null);
    } catch (ReflectiveOperationException | LinkageError absent) {
      return false;
    }
  }

  /** Writes what there is so far. */
  void dump(File file) throws ReflectiveOperationException {
    call("dump", Path.class, file.toPath());
  }

  /** Returns once the file is written, even if it is the JVM's exit that is writing it. */
  void stop() throws ReflectiveOperationException {
    try {
      call("stop");
    } catch (InvocationTargetException stoppedByAnother) {
      for (int i = 0; i < 1000 && call("getState").toString().equals("STOPPED"); i++) {
        Java8Thread.pause(10);
      }
    }
    call("close");
  }

  private void begin(File file) throws ReflectiveOperationException {
    try {
      call("setDestination", Path.class, file.toPath());
      call("start");
    } catch (InvocationTargetException failure) {
      call("close");
      throw failure;
    }
  }

  /** The recorder cuts stacks at 64 frames, and only before its first use can that change. */
  private static void deepenStacks() throws ReflectiveOperationException {
    if (!(Boolean)
        Class.forName("jdk.jfr.FlightRecorder").getMethod("isInitialized").invoke(null)) {
      Class.forName("jdk.jfr.internal.Options")
          .getMethod("setStackDepth", Integer.class)
          .invoke(null, STACK_DEPTH);
    }
  }

  /** The JVM's other events stay off, so the file holds no option, argument or variable. */
  private static Map<String, String> settings(String mode) {
    Map<String, String> settings = new HashMap<>();
    enable(settings, "ActiveRecording ActiveSetting ThreadStart ThreadEnd", "stackTrace", "false");
    enable(settings, "GarbageCollection GCHeapSummary", "threshold", "0 ms");
    enable(settings, "GCHeapConfiguration", "period", "beginChunk");
    String waits = "JavaMonitorEnter JavaMonitorWait ThreadPark ThreadSleep";
    enable(settings, waits, "threshold", "10 ms");
    enable(settings, waits, "stackTrace", "true");
    if (!mode.equals("off")) {
      enable(settings, "ExecutionSample", "period", "10 ms");
      enable(settings, "NativeMethodSample", "period", "20 ms");
    }
    if (mode.equals("sample")) {
      enable(
          settings, "ObjectAllocationInNewTLAB ObjectAllocationOutsideTLAB", "stackTrace", "true");
    }
    return settings;
  }

  private static void enable(
      Map<String, String> settings, String events, String key, String value) {
    for (String event : events.split(" ")) {
      settings.put("jdk." + event + "#enabled", "true");
      settings.put("jdk." + event + "#" + key, value);
    }
  }

  private Object call(String method) throws ReflectiveOperationException {
    return type.getMethod(method).invoke(recording);
  }

  private void call(String method, Class<?> parameter, Object argument)
      throws ReflectiveOperationException {
    type.getMethod(method, parameter).invoke(recording, argument);
  }
}
