package wrench.agent.hotspot;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * System properties that the JDK reads only once, in classes that wrench cannot do without. An
 * application that sets one in its own code comes too late. A test keeps the lists complete.
 */
public final class EarlySettings {
  private static final List<String> OF_AGENT =
      List.of(
          "java.nio.file.spi.DefaultFileSystemProvider",
          "java.util.Arrays.useLegacyMergeSort",
          "java.util.secureRandomSeed",
          "jdk.includeInExceptions",
          "jdk.io.permissionsUseCanonicalPath",
          "jdk.lang.processReaperUseDefaultStackSize",
          "jdk.net.file.ftpfallback",
          "jdk.trackAllThreads",
          "jmx.serial.form",
          "sun.net.trustNameService");

  private static final List<String> OF_RECORDER =
      List.of(
          "java.net.preferIPv4Stack",
          "java.time.zone.DefaultZoneRulesProvider",
          "jdk.nio.maxCachedBufferSize",
          "sun.timezone.ids.oldmapping");

  private static final Map<String, String> AS_READ = new LinkedHashMap<>();

  private EarlySettings() {}

  public static void agentStarts() {
    // The meters set two of the properties for the moment in which they start.
    ThreadMeters.ownCpuNanos();
    keep(OF_AGENT);
  }

  public static void recorderStarts() {
    keep(OF_RECORDER);
  }

  /** The properties that have had another value since. */
  public static synchronized List<String> changed() {
    List<String> changed = new ArrayList<>();
    for (Map.Entry<String, String> read : AS_READ.entrySet()) {
      if (!read.getValue().equals(System.getProperty(read.getKey(), ""))) {
        changed.add(read.getKey());
      }
    }
    return changed;
  }

  private static synchronized void keep(List<String> properties) {
    for (String property : properties) {
      AS_READ.putIfAbsent(property, System.getProperty(property, ""));
    }
  }
}
