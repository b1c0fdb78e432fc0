package wrench.agent.rewrite;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;
import wrench.agent.config.NamePattern;
import wrench.agent.config.Selector;
import wrench.agent.core.Notes;
import wrench.agent.hotspot.ClassNames;
import wrench.agent.hotspot.Loaders;

/** A session's hooks: finds the methods that each applies to, without loading any class. */
public final class Hooks {
  private static final int WITHOUT_OWN_CODE =
      Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE | Opcodes.ACC_BRIDGE;

  /** Whether the session starts before any of the application's threads. */
  private final boolean precedesApplication;

  private final List<Hook> all;
  private final Notes notes;
  private final Map<String, List<Hook>> byClass = new HashMap<>();
  private final Map<String, List<Hook>> bySupertype = new HashMap<>();
  private final Triggers triggers = new Triggers();
  private final List<NamePattern> entryPoints = new ArrayList<>();
  private final Set<NamePattern> matched = ConcurrentHashMap.newKeySet();
  private final Set<String> hooked = ConcurrentHashMap.newKeySet();
  private final Set<Hook> placed = ConcurrentHashMap.newKeySet();
  private final Set<Object> misfits = ConcurrentHashMap.newKeySet();
  private Hook ofEntryPoints;
  private boolean annotationsAreLoaded;
  private volatile int stages = 1 << Hook.Stage.START.ordinal();

  public Hooks(
      List<Hook> all, List<String> entryPatterns, boolean precedesApplication, Notes notes) {
    this.precedesApplication = precedesApplication;
    this.all = all;
    this.notes = notes;
    for (Hook hook : all) {
      index(byClass, hook.classes, hook);
      index(bySupertype, hook.supertypes, hook);
      for (String trigger : hook.triggers) {
        triggers.add(trigger, hook);
      }
      ofEntryPoints = hook.takesEntryPoints ? hook : ofEntryPoints;
    }
    for (String text : ofEntryPoints == null ? List.<String>of() : entryPatterns) {
      entryPoints.add(new NamePattern(text));
    }
  }

  public boolean isLive(Hook hook) {
    return hasReached(hook.stage);
  }

  private boolean hasReached(Hook.Stage stage) {
    return (stages & 1 << stage.ordinal()) != 0;
  }

  /** Those that are in some class by now. */
  public Set<Hook> placed() {
    return placed;
  }

  public boolean isOff(Object owner) {
    return !misfits.isEmpty() && misfits.contains(owner);
  }

  /** Half of a library's hooks could give false figures, so all of them go. */
  public void turnOff(Object owner, String why) {
    misfits.add(owner);
    notes.warn(
        "hook-off",
        "The hooks for "
            + owner
            + " are off, because this version does not fit them: "
            + why
            + ". Upgrade wrench, or name your handlers in `entry_points`.");
  }

  public List<String> unmatchedEntryPoints() {
    List<String> texts = new ArrayList<>();
    for (NamePattern pattern : entryPoints) {
      if (!matched.contains(pattern)) {
        texts.add(pattern.text);
      }
    }
    return texts;
  }

  boolean isEmpty() {
    return all.isEmpty();
  }

  /** False if it had been reached. */
  boolean reach(Hook.Stage stage) {
    boolean fresh = !hasReached(stage);
    stages |= 1 << stage.ordinal();
    return fresh;
  }

  /** For a class of the JDK, which only its name selects. */
  boolean names(String internalName) {
    return byClass.containsKey(internalName);
  }

  boolean isIn(Class<?> type) {
    return hooked.contains(type.getName());
  }

  /** Only a class's file shows its annotations, so files are read only if one of ours is in use. */
  void noteLoaded(Class<?>[] loaded) {
    Set<String> wanted = new HashSet<>();
    for (Hook hook : all) {
      wanted.addAll(List.of(hook.annotations));
    }
    for (Class<?> type : loaded) {
      annotationsAreLoaded |=
          type.isAnnotation() && wanted.contains('L' + type.getName().replace('.', '/') + ';');
    }
  }

  /** For a class that is loaded already. */
  boolean mayApplyTo(Class<?> type, Hook.Stage stage) {
    String name = type.getName();
    if (all.isEmpty() || type.isArray() || name.indexOf('/') >= 0 || ClassNames.isOwn(name)) {
      return false;
    }
    String internalName = name.replace('.', '/');
    boolean early = precedesApplication && isLongRunning(internalName) && names(internalName);
    if (early || anyAt(stage, byClass.get(internalName))) {
      return !(isLongRunning(internalName) && isIn(type));
    }
    if (Selector.isJdk(Loaders.of(type), type.getModule())) {
      return false;
    }
    if (extendsAny(type, stage)) {
      return true;
    }
    if (stage != Hook.Stage.START) {
      return false;
    }
    byte[] bytes = annotationsAreLoaded ? ClassResources.bytesOf(type) : null;
    return mayHaveEntryPoints(name) || (bytes != null && usesAnnotations(bytes));
  }

  /** Returns the new class file, or null if it is to stay as it is. */
  byte[] apply(String className, boolean jdk, byte[] bytes) {
    if (all.isEmpty()) {
      return null;
    }
    try {
      ClassReader reader = new ClassReader(bytes);
      List<Hook> named = byClass.getOrDefault(reader.getClassName(), List.of());
      List<Hook> candidates = jdk ? new ArrayList<>() : triggers.in(reader, bytes);
      candidates.addAll(named);
      for (int i = candidates.size() - 1; i >= 0; i--) {
        if (!hasReached(candidates.get(i).stage) && !isLongRunning(reader.getClassName())) {
          candidates.remove(i);
        }
      }
      boolean entries = !jdk && mayHaveEntryPoints(className);
      if (candidates.isEmpty() && !entries) {
        return null;
      }
      ClassNode type = new ClassNode();
      reader.accept(type, ClassReader.SKIP_CODE | ClassReader.SKIP_DEBUG);
      HookingPass pass = new HookingPass(reader);
      for (Hook hook : candidates) {
        if (!assign(hook, type, pass) && named.contains(hook) && !hook.optional) {
          turnOff(hook.owner, className + " has no method " + hook.methods[0]);
        }
      }
      for (int i = 0; entries && i < type.methods.size(); i++) {
        if (isEntryPoint(className, type.methods.get(i))) {
          pass.assign(i, ofEntryPoints, ofEntryPoints.label(type, type.methods.get(i)));
        }
      }
      byte[] result = pass.run();
      if (result != null) {
        hooked.add(className);
      }
      return result;
    } catch (MethodTooLargeException | ClassTooLargeException full) {
      notes.warn("hook-off", className + " is not hooked: it is at the JVM's limit of size.");
      return null;
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      if (names(className.replace('.', '/'))) {
        turnOff(
            byClass.get(className.replace('.', '/')).get(0).owner,
            "wrench cannot read " + className);
      }
      return null;
    }
  }

  private boolean assign(Hook hook, ClassNode type, HookingPass pass) {
    boolean any = false;
    for (int i = 0; i < type.methods.size(); i++) {
      MethodNode method = type.methods.get(i);
      boolean lacksSelf = hook.first == Hook.SELF && (method.access & Opcodes.ACC_STATIC) != 0;
      if (isHookable(method) && !lacksSelf && hook.fits(method) && hook.fits(type)) {
        pass.assign(i, hook, hook.label(type, method));
        placed.add(hook);
        any = true;
      }
    }
    return any;
  }

  /**
   * Frames that run while their class is rewritten keep the old code, which samplers cannot name.
   * So these get their hooks at the first chance, and those do nothing until their stage.
   */
  private static boolean isLongRunning(String internalName) {
    return internalName.equals("java/lang/Thread")
        || internalName.equals("java/util/concurrent/ThreadPoolExecutor");
  }

  private static boolean isHookable(MethodNode method) {
    return (method.access & WITHOUT_OWN_CODE) == 0 && !method.name.startsWith("<");
  }

  private boolean mayHaveEntryPoints(String className) {
    for (int i = 0; i < entryPoints.size(); i++) {
      if (entryPoints.get(i).mayMatchMethodsOf(className)) {
        return true;
      }
    }
    return false;
  }

  private boolean isEntryPoint(String className, MethodNode method) {
    boolean any = false;
    for (NamePattern pattern : entryPoints) {
      if (isHookable(method) && pattern.matches(className + '.' + method.name)) {
        matched.add(pattern);
        any = true;
      }
    }
    return any;
  }

  private boolean usesAnnotations(byte[] bytes) {
    try {
      for (Hook hook : triggers.in(new ClassReader(bytes), bytes)) {
        if (hook.annotations.length > 0) {
          return true;
        }
      }
    } catch (IllegalArgumentException | IndexOutOfBoundsException unreadable) {
      // It could not be hooked either.
    }
    return false;
  }

  private boolean extendsAny(Class<?> type, Hook.Stage stage) {
    if (type == null || anyAt(stage, bySupertype.get(type.getName()))) {
      return type != null;
    }
    for (Class<?> parent : type.getInterfaces()) {
      if (extendsAny(parent, stage)) {
        return true;
      }
    }
    return extendsAny(type.getSuperclass(), stage);
  }

  private static boolean anyAt(Hook.Stage stage, List<Hook> hooks) {
    for (int i = 0; hooks != null && i < hooks.size(); i++) {
      if (hooks.get(i).stage == stage) {
        return true;
      }
    }
    return false;
  }

  private static void index(Map<String, List<Hook>> index, String[] keys, Hook hook) {
    for (String key : keys) {
      index.putIfAbsent(key, new ArrayList<>());
      index.get(key).add(hook);
    }
  }
}
