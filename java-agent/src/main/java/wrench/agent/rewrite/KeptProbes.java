package wrench.agent.rewrite;

import java.lang.instrument.ClassFileTransformer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Methods;
import wrench.agent.hotspot.Loaders;

/**
 * Classes whose probes another party has made part of what the JVM takes for the original. The
 * flight recorder does so with an event class, and so does a tool that redefines a class from the
 * bytes that it was shown. As a transformer, it finds those that restoring cannot rid of them.
 */
final class KeptProbes implements ClassFileTransformer {
  /** The classes that still had probes as they were restored. */
  final Set<String> unrestored = ConcurrentHashMap.newKeySet();

  private final Methods methods;

  /** Their probes are an earlier config's, and count nothing for this one. */
  private final Set<String> ofEarlierConfig = ConcurrentHashMap.newKeySet();

  KeptProbes(Methods methods) {
    this.methods = methods;
  }

  /** Whether a class that is being redefined has this config's probes already. */
  boolean areCurrent(String className, ClassLoader loader, byte[] bytes) {
    if (!hasProbes(bytes)) {
      return false;
    }
    String label = Loaders.label(loader);
    for (MethodInfo method : methods.of(className)) {
      if (method.loader.equals(label)) {
        return !ofEarlierConfig.contains(label + ' ' + className);
      }
    }
    ofEarlierConfig.add(label + ' ' + className);
    return false;
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (redefined != null && hasProbes(bytes)) {
      unrestored.add(redefined.getName());
    }
    return null;
  }

  private static boolean hasProbes(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1).contains(ProbeInserter.PROBE);
  }
}
