package wrench.agent.rewrite;

import java.lang.instrument.Instrumentation;
import wrench.agent.config.Selector;
import wrench.agent.core.MethodInfo;
import wrench.agent.hotspot.Loaders;

/**
 * Finds the selected classes that loaded without the transformer's seeing them, as the JVM lets
 * happen while a transformer is running on the same thread or has no stack or heap to run in.
 */
public final class MissedClasses {
  private static final String REASON =
      "it was loaded while wrench was busy with another class, or while the stack or the heap was"
          + " full";

  private MissedClasses() {}

  /** Lists each as skipped. Rewriting it now would give a count that lacks its first calls. */
  public static void report(Instrumentation instrumentation, Transformer transformer) {
    Selector selector = transformer.selector;
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      ClassLoader loader = Loaders.of(type);
      boolean jdk = Selector.isJdk(loader, type.getModule());
      if ((jdk && !selector.mayReachJdk()) || type.isArray()) {
        continue;
      }
      String name = type.getName();
      if (transformer.seen.has(name, loader)) {
        continue;
      }
      if (type.getSuperclass() != null) {
        transformer.extendsWithoutCounting(type.getSuperclass().getName());
      }
      if (selector.mayConsider(name, jdk) && instrumentation.isModifiableClass(type)) {
        skip(transformer, name, Loaders.label(loader));
      }
      transformer.seen.add(name, loader);
    }
  }

  private static void skip(Transformer transformer, String name, String loader) {
    transformer.methods.register(name, loader, "", "");
    for (MethodInfo method : transformer.methods.of(name)) {
      // Loaders that share a label share their rows, so only the row for the whole class is sure.
      if (method.loader.equals(loader) && (method.name.isEmpty() || !loader.endsWith("#many"))) {
        method.status = "skipped";
        method.reason = REASON;
      }
    }
    transformer.notes.warn("class-missed", name + " is not profiled: " + REASON + ".");
  }
}
