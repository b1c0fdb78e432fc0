package wrench.agent.features.sampling;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import wrench.agent.boot.WrenchProbe0Sampler;
import wrench.agent.config.Options;
import wrench.agent.core.AgentThread;
import wrench.agent.hotspot.BootClasses;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.hotspot.LiveObjectTable;
import wrench.agent.hotspot.PrivateFiles;

/** The one copy of async-profiler that this agent loads. The JVM can never unload it. */
final class AsyncProfilerLibrary {
  private static final String FILE = "libasyncProfiler.so";

  /** It reads the JVM's internal structures, so a JDK newer than itself is a risk. */
  private static final int NEWEST_KNOWN_JDK = 27;

  private static WrenchProbe0Sampler loaded;
  private static LiveObjectTable liveObjects;
  private static boolean inUse;

  private AsyncProfilerLibrary() {}

  /** For one recording at a time, until {@link #release}. */
  static synchronized void acquire(Options options) throws Unavailable {
    if (inUse) {
      throw new Unavailable("another recording of wrench's is using it.");
    }
    requireLoaded(options);
    inUse = true;
  }

  /** Loading takes as long as the rest of the agent's start. {@link #acquire} waits for it. */
  static void loadAhead(Options options) {
    new AgentThread("sampler-load") {
      @Override
      protected void work() {
        try {
          requireLoaded(options);
        } catch (Unavailable why) {
          // The recording finds the same, and says why.
        }
      }

      @Override
      protected void failed(Throwable fault) {
        // Likewise.
      }
    }.launch();
  }

  private static synchronized void requireLoaded(Options options) throws Unavailable {
    // A copy that came later has first claim, since its user asked for it.
    if (anotherCopyIsLoaded()) {
      throw new Unavailable("this JVM has loaded another copy of it.");
    }
    if (loaded == null) {
      checkJvm(options.sampler.equals("auto"));
      loaded = load(options);
    }
  }

  static synchronized void release() {
    inUse = false;
  }

  /** Null where it cannot be found, as on macOS. */
  static synchronized LiveObjectTable liveObjects() {
    return liveObjects;
  }

  static void execute(String command) throws IOException {
    try {
      loaded.execute0(command + ",loglevel=none");
    } catch (IllegalArgumentException | IllegalStateException refused) {
      throw new IOException(refused.getMessage(), refused);
    }
  }

  private static void checkJvm(boolean cautious) throws Unavailable {
    String name = System.getProperty("java.vm.name", "");
    if (!name.contains("OpenJDK") && !name.contains("HotSpot")) {
      throw new Unavailable("it needs HotSpot, and this is " + name + ".");
    }
    if (JvmFlags.has("-Xcheck:jni") || JvmFlags.has("-XX:+CheckJNICalls")) {
      throw new Unavailable("-Xcheck:jni would print warnings about its signal handlers.");
    }
    if (cautious && Runtime.version().feature() > NEWEST_KNOWN_JDK) {
      throw new Unavailable("this JDK is newer than it. `sampler: async-profiler` tries it.");
    }
  }

  static boolean anotherCopyIsLoaded() {
    boolean found = false;
    for (String flag : JvmFlags.all()) {
      found |= isOthers(flag) && (flag.startsWith("-agentpath:") || flag.startsWith("-agentlib:"));
    }
    try (BufferedReader maps =
        new BufferedReader(new FileReader("/proc/self/maps", StandardCharsets.ISO_8859_1))) {
      for (String line = maps.readLine(); line != null && !found; line = maps.readLine()) {
        found = isOthers(line);
      }
    } catch (IOException notLinux) {
      // The flags are all that there is to go by.
    }
    return found;
  }

  private static boolean isOthers(String path) {
    return path.contains("asyncProfiler") && !path.contains(ownSuffix());
  }

  /** Each instance of the agent in a JVM has its own probes, and so its own name here. */
  private static String ownSuffix() {
    return "-WrenchProbe0-" + FILE;
  }

  private static WrenchProbe0Sampler load(Options options) throws Unavailable {
    String resource = "wrench/agent/lib/" + platform() + "/" + FILE;
    BootClasses.define("WrenchProbe0Sampler");
    String temporary = System.getProperty("java.io.tmpdir");
    String ofProfile =
        options.output == null
            ? options.folder
            : new File(options.output).getAbsoluteFile().getParent();
    String failure = null;
    for (String folder : List.of(temporary, ofProfile)) {
      try {
        File copy = PrivateFiles.create(Path.of(folder), ownSuffix()).toFile();
        try {
          byte[] library;
          try (InputStream in =
                  AsyncProfilerLibrary.class.getClassLoader().getResourceAsStream(resource);
              OutputStream out = new FileOutputStream(copy)) {
            out.write(library = in.readAllBytes());
          }
          WrenchProbe0Sampler sampler = new WrenchProbe0Sampler(copy.getAbsolutePath());
          liveObjects = LiveObjectTable.find(library, copy.getName());
          return sampler;
        } finally {
          copy.delete();
        }
      } catch (IOException | InvalidPathException | UnsatisfiedLinkError | SecurityException no) {
        String message = String.valueOf(no.getMessage());
        failure =
            failure != null ? failure : message.substring(message.lastIndexOf(':') + 1).trim();
      }
    }
    throw new Unavailable(
        "it could not be loaded from "
            + temporary
            + " ("
            + failure
            + "). Set -Djava.io.tmpdir to a folder that allows writing and execution.");
  }

  private static String platform() throws Unavailable {
    String system = System.getProperty("os.name", "");
    String processor = System.getProperty("os.arch", "");
    if (system.startsWith("Mac")) {
      return "macos";
    }
    if (system.equals("Linux") && (processor.equals("amd64") || processor.equals("aarch64"))) {
      return processor.equals("amd64") ? "linux-x64" : "linux-arm64";
    }
    throw new Unavailable("it has no build for " + system + " on " + processor + ".");
  }
}
