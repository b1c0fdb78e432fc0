package wrench.agent.hotspot;

import java.lang.reflect.Method;
import java.util.List;

/** The options that the JVM was started with, on any runtime. */
public final class JvmFlags {
  private static final List<String> ALL = read();

  private JvmFlags() {}

  public static List<String> all() {
    return ALL;
  }

  public static boolean has(String flag) {
    return ALL.contains(flag);
  }

  /** The runtime's MXBean would need {@code java.management}, and looks up the host's name. */
  private static List<String> read() {
    try {
      Method arguments = Class.forName("jdk.internal.misc.VM").getMethod("getRuntimeArguments");
      String[] found = (String[]) arguments.invoke(null);
      return found == null ? List.of() : List.of(found);
    } catch (ReflectiveOperationException otherJvm) {
      return List.of();
    }
  }
}
