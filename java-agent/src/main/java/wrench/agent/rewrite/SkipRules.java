package wrench.agent.rewrite;

import java.util.List;
import java.util.Set;
import org.objectweb.asm.Opcodes;

/** The methods that a probe would break or miscount, each with the reason that the user sees. */
final class SkipRules {
  static final String TOO_LARGE = "probes would push it past the JVM's 64 KB limit for a method";
  static final String TOO_LARGE_TO_COMPILE =
      "probes would push it past 8,000 bytes, beyond which the JIT does not compile it";

  static final String ARRAYS_NOT_COUNTED =
      "its arrays are not counted: their probes would make it too large";

  /**
   * Code that a probe runs before its guard is up, that switches threads, or whose frames the JVM
   * inspects.
   */
  private static final List<String> PROBES_RUN_ON =
      List.of(
          "java.lang.Object$",
          "java.lang.Thread$",
          "java.lang.VirtualThread$",
          "java.lang.BaseVirtualThread$",
          "java.lang.Shutdown$",
          "java.lang.ref.Reference$",
          "jdk.internal.event.",
          "jdk.internal.foreign.MemorySessionImpl$",
          "jdk.internal.foreign.ResourceScopeImpl$",
          "jdk.internal.misc.ScopedMemoryAccess$",
          "jdk.internal.misc.Unsafe$",
          "jdk.internal.vm.",
          "jdk.jfr.",
          "sun.instrument.");

  static final Set<String> BOXES =
      Set.of("Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double");

  private SkipRules() {}

  static String forMethod(String className, Outcome method, int codeLength) {
    if ((method.access & Opcodes.ACC_NATIVE) != 0) {
      return "native: it has no bytecode";
    }
    if ((method.access & Opcodes.ACC_ABSTRACT) != 0) {
      return "abstract: it has no body";
    }
    if ((method.access & Opcodes.ACC_BRIDGE) != 0) {
      return "bridge: the method that it forwards to counts the call";
    }
    if (codeLength == 1 && method.name.equals("finalize") && method.descriptor.equals("()V")) {
      return "empty finalizer: with a probe the JVM would start to finalize its instances";
    }
    if (className.equals("java.lang.Thread") || className.equals("java.lang.VirtualThread")) {
      return "part of the JVM's own machinery; --view thread-starts counts who starts threads";
    }
    for (String prefix : PROBES_RUN_ON) {
      if ((className + '$').startsWith(prefix)) {
        return "part of the JVM's own machinery, which the probes run on";
      }
    }
    return null;
  }

  /** For a method of the JDK with this annotation. */
  static String forAnnotation(String className, Outcome method, String annotation) {
    if (!annotation.startsWith("Ljdk/internal/")) {
      return null;
    }
    if (annotation.endsWith("IntrinsicCandidate;") && !boxes(className, method)) {
      return "intrinsic: the JIT replaces its body, probes included";
    }
    boolean unseen = annotation.endsWith("/Hidden;") || annotation.endsWith("CurrentThread;");
    return unseen ? "hidden from stacks by the JVM" : null;
  }

  static String caveat(Outcome method) {
    boolean suspends =
        method.descriptor.endsWith("Lkotlin/coroutines/Continuation;)Ljava/lang/Object;")
            || method.name.equals("invokeSuspend");
    return suspends ? "Kotlin coroutine: each resume counts as a call" : null;
  }

  /** These are marked only so that the JIT may drop a box, which a flag switches off. */
  private static boolean boxes(String className, Outcome method) {
    return BOXES.contains(className.replace("java.lang.", ""))
        && (method.name.equals("valueOf") || method.name.endsWith("Value"));
  }
}
