package wrench.agent.rewrite;

import java.lang.instrument.ClassFileTransformer;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import wrench.agent.config.Mode;
import wrench.agent.config.Selector;
import wrench.agent.core.CounterSlots;
import wrench.agent.core.MethodInfo;
import wrench.agent.core.Methods;
import wrench.agent.core.Notes;
import wrench.agent.core.SlowPath;
import wrench.agent.core.ThreadState;
import wrench.agent.hotspot.ClassNames;
import wrench.agent.hotspot.Loaders;

/** Sees each class as it loads, rewrites it if it is selected, and registers its methods. */
public final class Transformer implements ClassFileTransformer {
  private static final int MOST_REMEMBERED_NAMES = 5000;
  private static final ClassLoader OWN_LOADER = Transformer.class.getClassLoader();

  final Selector selector;
  final Methods methods;
  final Notes notes;
  final SeenClasses seen = new SeenClasses();

  final KeptProbes keptProbes;
  final Hooks hooks;
  private final Mode mode;
  private final List<ExtraRewrite> extras;
  private final Set<String> loadedNames = ConcurrentHashMap.newKeySet();
  private final Map<String, Boolean> seesProbes = new ConcurrentHashMap<>();

  public Transformer(
      Selector selector,
      Mode mode,
      List<ExtraRewrite> extras,
      Hooks hooks,
      Methods methods,
      Notes notes) {
    this.hooks = hooks;
    this.selector = selector;
    this.mode = mode;
    this.extras = extras;
    this.methods = methods;
    this.notes = notes;
    keptProbes = new KeptProbes(methods);
    methods.budget.charge(SeenClasses.BYTES);
    if (selector.mayReachJdk()) {
      Prerequisites.load();
    }
  }

  /** Whether it changes classes, rather than only reading their methods. */
  public boolean rewrites() {
    return mode.countsCalls() || !extras.isEmpty() || !hooks.isEmpty();
  }

  public boolean rewritesBoxes() {
    for (String box : SkipRules.BOXES) {
      if (mode.countsCalls() && methods.of("java.lang." + box).length > 0) {
        return true;
      }
    }
    return false;
  }

  /** Some of the application's classes, from which to suggest what a pattern was meant to match. */
  public List<String> loadedNames() {
    return new ArrayList<>(loadedNames);
  }

  @Override
  public byte[] transform(
      Module module,
      ClassLoader loader,
      String internalName,
      Class<?> redefined,
      ProtectionDomain domain,
      byte[] bytes) {
    if (loader == OWN_LOADER
        || (!selector.mayReachJdk()
            && Selector.isJdk(loader, module)
            && !hooks.names(internalName))) {
      return null;
    }
    ThreadState suspended = SlowPath.suspend();
    long[] mark = null;
    try {
      boolean jdk = Selector.isJdk(loader, module);
      long allocated = SlowPath.startOwnAllocation();
      long worked = SlowPath.startRewriting();
      // Asking a class loader for the probes runs the application's code.
      mark = suspended == null ? null : suspended.markPlainCalls();
      String name = internalName != null ? internalName : new ClassReader(bytes).getClassName();
      name = name.replace('/', '.');
      boolean done = redefined != null && keptProbes.areCurrent(name, loader, bytes);
      byte[] rewritten = done ? null : transform(loader, name, jdk, bytes);
      SlowPath.endRewriting(worked);
      SlowPath.endOwnAllocation(allocated);
      return rewritten;
    } catch (Throwable fault) {
      notes.error("rewriting " + internalName, fault);
      return null;
    } finally {
      try {
        if (mark != null) {
          suspended.forgetPlainCallsSince(mark);
        }
      } finally {
        SlowPath.resume(suspended);
      }
    }
  }

  byte[] transform(ClassLoader loader, String className, boolean jdk, byte[] bytes) {
    if (ClassNames.isOwn(className)) {
      return null;
    }
    byte[] rewritten = null;
    boolean countsInstances = false;
    boolean skipsConstructor = false;
    if (selector.considers(className, jdk)) {
      String label = Loaders.label(loader);
      ClassRewriter rewriter = rewriter(className, label, jdk);
      rewritten = rewriteOrSkip(rewriter, loader, label, bytes);
      for (Outcome outcome : rewriter.outcomes) {
        register(rewriter, label, outcome, bytes);
        countsInstances |= outcome.isConstructor() && !outcome.skipped;
        skipsConstructor |= outcome.isConstructor() && outcome.skipped;
      }
    }
    if (countsInstances && skipsConstructor && mode.countsCalls()) {
      notes.warn(
          "constructor-skipped",
          "A constructor of "
              + className
              + " is skipped, so its count of instances may be too low. `--view instrumented` says"
              + " why.");
    }
    if (!jdk) {
      remember(className);
    }
    if (!countsInstances) {
      glanceAt(className, jdk, bytes);
    }
    seen.add(className, loader);
    // After the probes, so that an entry point's own call lies within its request.
    byte[] hooked = hooks.apply(className, jdk, rewritten == null ? bytes : rewritten);
    if (hooked != null && !seesProbes(loader, Loaders.label(loader))) {
      notes.warn(
          "hook-off", className + " is not hooked: its class loader hides java.lang from it.");
      return rewritten;
    }
    return hooked == null ? rewritten : hooked;
  }

  void remember(String className) {
    if (loadedNames.size() < MOST_REMEMBERED_NAMES && selector.hasUnmatchedPattern()) {
      loadedNames.add(className);
    }
  }

  /** Lets the constructors of a selected superclass know that they must count for this class. */
  void extendsWithoutCounting(String superName) {
    if (mode.countsCalls()
        && !superName.equals("java.lang.Object")
        && selector.maySelectConstructorsOf(superName)) {
      methods.markSubclassed(superName);
    }
  }

  ClassRewriter rewriter(String className, String loader, boolean jdk) {
    ClassRewriter.Ids ids =
        new ClassRewriter.Ids() {
          @Override
          public int of(String name, String descriptor) {
            MethodInfo method = methods.register(className, loader, name, descriptor);
            return method == null ? -1 : method.id;
          }
        };
    return new ClassRewriter(selector, className, jdk, ids, mode.countsCalls(), extras);
  }

  private byte[] rewriteOrSkip(
      ClassRewriter rewriter, ClassLoader loader, String label, byte[] bytes) {
    try {
      byte[] rewritten = rewriter.rewrite(bytes);
      if (rewritten == null || seesProbes(loader, label)) {
        return rewritten;
      }
      return rewriter.skipClass("its class loader " + label + " hides java.lang classes from it");
    } catch (StackOverflowError | OutOfMemoryError full) {
      return rewriter.skipClass("the stack or the heap was full when it was loaded");
    } catch (RuntimeException fault) {
      notes.error("rewriting " + rewriter.className, fault);
      return rewriter.skipClass("wrench failed to rewrite it: " + fault);
    }
  }

  private void register(ClassRewriter rewriter, String loader, Outcome outcome, byte[] bytes) {
    if (outcome.id < 0) {
      notes.warn(
          "memory",
          "The agent has no room for more methods, so some that match are neither counted nor"
              + " listed. Narrow `include`, or raise `memory` if fewer than 131,072 are listed.");
      return;
    }
    MethodInfo method = methods.get(outcome.id);
    method.ofJdk = rewriter.jdk;
    method.file = rewriter.sourceFile;
    method.firstLine = outcome.firstLine;
    method.lastLine = outcome.lastLine;
    method.delegates = outcome.delegates;
    method.mayAbort = outcome.mayAbort;
    method.reason = outcome.reason;
    method.status = outcome.skipped ? "skipped" : mode.countsCalls() ? "instrumented" : "sampled";
    if (outcome.name.isEmpty()) {
      notes.warn("class-skipped", rewriter.className + " is not profiled: " + outcome.reason + ".");
    } else if (outcome.isConstructor() && bytes[6] == 0 && bytes[7] < Opcodes.V1_5) {
      // Such a class cannot name itself in a constant, so its probe cannot compare inline.
      CounterSlots.checkEveryInstance(method);
    }
  }

  private void glanceAt(String className, boolean jdk, byte[] bytes) {
    try {
      ClassReader reader = new ClassReader(bytes);
      if (reader.getSuperName() != null) {
        extendsWithoutCounting(reader.getSuperName().replace('/', '.'));
      }
      if (!jdk && selector.wantsMethodNames(className)) {
        for (String method : new CodeShapes(reader).names) {
          selector.offerMethodName(className, method);
        }
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      // The JVM judges such a class; if it was selected, it is listed as skipped.
    }
  }

  /** Asks the loader now what the JVM would ask it at the first probe, when no would be fatal. */
  private boolean seesProbes(ClassLoader loader, String label) {
    if (loader == null) {
      return true;
    }
    Boolean sees = label.endsWith("#many") ? null : seesProbes.get(label);
    if (sees == null) {
      try {
        Class<?> found = Class.forName(ProbeInserter.PROBE.replace('/', '.'), false, loader);
        sees = Loaders.of(found) == null;
      } catch (ClassNotFoundException | LinkageError | RuntimeException hidden) {
        sees = false;
      }
      seesProbes.put(label, sees);
    }
    return sees;
  }
}
