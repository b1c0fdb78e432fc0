package wrench.agent.output;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.hotspot.JvmFlags;

/** Which process a profile came from. */
public final class ProcessFacts {
  private ProcessFacts() {}

  public static Map<String, Object> describe() {
    Map<String, Object> jvm = new LinkedHashMap<>();
    jvm.put("name", System.getProperty("java.vm.name"));
    jvm.put("version", System.getProperty("java.version"));
    jvm.put("vendor", System.getProperty("java.vendor"));
    jvm.put("home", System.getProperty("java.home"));
    List<String> arguments = new ArrayList<>();
    for (String flag : JvmFlags.all()) {
      arguments.add(Secrets.maskedInCommand(flag));
    }
    jvm.put("arguments", arguments);
    jvm.put("max_heap_bytes", Runtime.getRuntime().maxMemory());
    Map<String, Object> facts = new LinkedHashMap<>();
    facts.put("host", host());
    facts.put("pid", pid());
    facts.put("command", Secrets.maskedInCommand(System.getProperty("sun.java.command")));
    facts.put("cpus", Runtime.getRuntime().availableProcessors());
    facts.put("jvm", jvm);
    return facts;
  }

  public static long pid() {
    return ProcessHandle.current().pid();
  }

  /** Without {@code InetAddress}, which asks DNS and fixes the application's network settings. */
  public static String host() {
    try (InputStream in = new FileInputStream("/proc/sys/kernel/hostname")) {
      return new String(in.readNBytes(255), StandardCharsets.UTF_8).trim();
    } catch (IOException notLinux) {
      String name = System.getenv("COMPUTERNAME");
      return name != null ? name : System.getenv("HOSTNAME");
    }
  }
}
