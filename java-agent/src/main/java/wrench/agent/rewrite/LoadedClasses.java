package wrench.agent.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import wrench.agent.config.Selector;
import wrench.agent.core.MethodInfo;
import wrench.agent.hotspot.ClassNames;
import wrench.agent.hotspot.Loaders;

/** Puts a transformer to work, on the classes that are already loaded too, and takes it off. */
public final class LoadedClasses {
  /** Told how many classes are done, after each batch. */
  public interface Progress {
    void reached(boolean rewriting, int done, int total);
  }

  private static final int BATCH = 200;

  private final Instrumentation instrumentation;
  private final Transformer transformer;
  private final Progress progress;
  private boolean restored;

  /** {@code progress} may be null. */
  public LoadedClasses(
      Instrumentation instrumentation, Transformer transformer, Progress progress) {
    this.progress = progress;
    this.instrumentation = instrumentation;
    this.transformer = transformer;
  }

  public synchronized void rewrite() {
    warmUp();
    transformer.hooks.noteLoaded(instrumentation.getAllLoadedClasses());
    instrumentation.addTransformer(transformer, true);
    // The JVM shows a transformer no class that it loads itself, so look again until none is new.
    Set<Class<?>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Class<?>> selected;
    do {
      selected = new ArrayList<>();
      for (Class<?> type : instrumentation.getAllLoadedClasses()) {
        if (seen.add(type) && (needsRetransforming(type) || needsHooks(type))) {
          selected.add(type);
        }
      }
      retransform(selected, true);
    } while (!selected.isEmpty() && transformer.selector.mayReachJdk());
  }

  /** Puts in the hooks that waited for this stage. */
  public synchronized void reach(Hook.Stage stage) {
    if (restored || !transformer.hooks.reach(stage)) {
      return;
    }
    List<Class<?>> waiting = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (transformer.hooks.mayApplyTo(type, stage) && instrumentation.isModifiableClass(type)) {
        waiting.add(type);
      }
    }
    change(waiting, true);
  }

  /** Gives every class its own code back, and says whether the JVM took them all. */
  public synchronized boolean restore() {
    restored = true;
    instrumentation.removeTransformer(transformer);
    Set<Class<?>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    boolean all = true;
    instrumentation.addTransformer(transformer.keptProbes, true);
    // A class that was being defined as the transformer left shows only at a second look.
    for (int look = 0; look < 2 && transformer.rewrites(); look++) {
      List<Class<?>> rewritten = new ArrayList<>();
      for (Class<?> type : instrumentation.getAllLoadedClasses()) {
        boolean changed = !activeMethodsOf(type).isEmpty() || transformer.hooks.isIn(type);
        if (changed && seen.add(type)) {
          rewritten.add(type);
        }
      }
      all &= retransform(rewritten, false);
    }
    instrumentation.removeTransformer(transformer.keptProbes);
    for (String name : transformer.keptProbes.unrestored) {
      all = false;
      transformer.notes.warn(
          "not-restored",
          name
              + " keeps its idle probes: another tool, such as the flight recorder, has copied"
              + " them into it.");
    }
    transformer.methods.counters.release(transformer.methods.all(), all);
    return all;
  }

  private boolean needsHooks(Class<?> type) {
    return transformer.hooks.mayApplyTo(type, Hook.Stage.START)
        && !transformer.hooks.isIn(type)
        && instrumentation.isModifiableClass(type)
        && !ClassResources.isRecordWithTypeAnnotations(type);
  }

  private boolean needsRetransforming(Class<?> type) {
    String name = type.getName();
    boolean jdk = Selector.isJdk(type.getClassLoader(), type.getModule());
    if ((jdk && !transformer.selector.mayReachJdk()) || ClassNames.isOwn(name)) {
      return false;
    }
    if (type.isArray() || !activeMethodsOf(type).isEmpty()) {
      return false;
    }
    if (instrumentation.isModifiableClass(type) && transformer.selector.mayConsider(name, jdk)) {
      if (ClassResources.isRecordWithTypeAnnotations(type)) {
        readFromResource(type, jdk);
        if (transformer.rewrites()) {
          skip(type, "the JVM can corrupt a loaded record whose components have type annotations");
        }
        return false;
      }
      return transformer.rewrites() || !readFromResource(type, jdk);
    }
    if (type.getSuperclass() != null) {
      transformer.extendsWithoutCounting(type.getSuperclass().getName());
    }
    if (!jdk && name.indexOf('/') < 0) {
      transformer.remember(name);
    }
    return false;
  }

  /**
   * Where nothing is rewritten, the class file alone tells its methods, and the JIT keeps its work.
   */
  private boolean readFromResource(Class<?> type, boolean jdk) {
    byte[] bytes = ClassResources.bytesOf(type);
    if (bytes != null) {
      transformer.transform(type.getClassLoader(), type.getName(), jdk, bytes);
    }
    return bytes != null;
  }

  private List<MethodInfo> activeMethodsOf(Class<?> type) {
    List<MethodInfo> active = new ArrayList<>();
    for (MethodInfo method : transformer.methods.of(type.getName())) {
      if (!method.isSkipped() && method.loader.equals(Loaders.knownLabel(type.getClassLoader()))) {
        active.add(method);
      }
    }
    return active;
  }

  private boolean retransform(List<Class<?>> classes, boolean rewriting) {
    boolean all = true;
    for (int done = 0; done < classes.size(); done += BATCH) {
      int end = Math.min(done + BATCH, classes.size());
      List<Class<?>> batch = classes.subList(done, end);
      report(rewriting, done, classes.size());
      all &= change(batch, rewriting);
      report(rewriting, end, classes.size());
    }
    return all;
  }

  private boolean change(List<Class<?>> batch, boolean rewriting) {
    ParameterNames names = new ParameterNames(batch, transformer.notes);
    instrumentation.addTransformer(names, true);
    try {
      return bisect(batch, rewriting);
    } finally {
      instrumentation.removeTransformer(names);
    }
  }

  private void report(boolean rewriting, int done, int total) {
    if (progress != null) {
      progress.reached(rewriting, done, total);
    }
  }

  /** One bad class fails its whole batch, and a call for each class is many times slower. */
  private boolean bisect(List<Class<?>> batch, boolean rewriting) {
    try {
      instrumentation.retransformClasses(batch.toArray(new Class<?>[0]));
      return true;
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError refusal) {
      if (batch.size() == 1) {
        refused(batch.get(0), refusal, rewriting);
        return false;
      }
      int half = batch.size() / 2;
      return bisect(batch.subList(0, half), rewriting)
          & bisect(batch.subList(half, batch.size()), rewriting);
    }
  }

  private void refused(Class<?> type, Throwable refusal, boolean rewriting) {
    if (!rewriting) {
      transformer.notes.warn(
          "not-restored", type.getName() + " keeps its idle probes: the JVM said " + refusal);
      return;
    }
    skip(type, "the JVM refused to change the loaded class: " + refusal);
  }

  private void skip(Class<?> type, String reason) {
    for (MethodInfo method : activeMethodsOf(type)) {
      method.status = "skipped";
      method.reason = reason;
    }
    transformer.notes.warn("class-skipped", type.getName() + " is not profiled: " + reason);
    if (type.getSuperclass() != null) {
      transformer.extendsWithoutCounting(type.getSuperclass().getName());
    }
  }

  /** Loads what rewriting needs before any class that it needs can be the one being rewritten. */
  private void warmUp() {
    if (!transformer.selector.mayReachJdk()) {
      return;
    }
    Selector all = new Selector(false, List.of(".*"), List.of());
    ClassRewriter.Ids none =
        new ClassRewriter.Ids() {
          @Override
          public int of(String name, String descriptor) {
            return Integer.MAX_VALUE;
          }
        };
    for (String sample : List.of("java.lang.String", "java.util.regex.Pattern", "java.io.File")) {
      try (InputStream in =
          Object.class.getResourceAsStream("/" + sample.replace('.', '/') + ".class")) {
        new ClassRewriter(all, sample, true, none, true, List.of()).rewrite(in.readAllBytes());
        transformer.selector.mayConsider(sample, true);
        transformer.selector.wantsMethodNames(sample);
      } catch (IOException unreadable) {
        transformer.notes.error("warming up", unreadable);
      }
    }
    Loaders.label(ClassLoader.getPlatformClassLoader());
  }
}
