package wrench.agent.core;

import java.lang.instrument.Instrumentation;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.Loaders;

/** Finds the {@link ClassInfo} of a runtime class, without a lock and without holding the class. */
public final class Classes {
  public final Instrumentation instrumentation;

  private final Methods methods;
  private final SharedTable<Alias> byIdentity;
  private final SharedTable<ClassInfo> byName;
  private final AtomicInteger count = new AtomicInteger();

  public Classes(Instrumentation instrumentation, Methods methods) {
    this.instrumentation = instrumentation;
    this.methods = methods;
    this.byIdentity = new SharedTable<>(methods.budget.limit / 8192, methods.budget);
    this.byName = new SharedTable<>(methods.budget.limit / 8192, methods.budget);
  }

  ClassInfo of(Class<?> type) {
    String name = type.getName();
    long identity = Keyed.pair(System.identityHashCode(type), name.hashCode());
    Alias alias = byIdentity.get(identity);
    if (alias != null) {
      return alias.info;
    }
    String loader = Loaders.knownLabel(Loaders.of(type));
    long key = Keyed.mix(Keyed.mix(0, name), loader == null ? "" : loader);
    ClassInfo info = byName.get(key);
    if (info == null) {
      String countedBy = countedBy(type);
      info =
          hasRoom() || name.equals(countedBy)
              ? add(key, name, loader, shallowSize(type), countedBy)
              : overflow(countedBy);
    }
    if (methods.wholeBudget.allows(32, MemoryBudget.METHODS)) {
      methods.budget.charge(32);
      byIdentity.add(new Alias(identity, info));
    }
    return info;
  }

  /** For a sample, which gives the name alone. */
  public ClassInfo named(String name) {
    long key = Keyed.mix(1, name);
    ClassInfo info = byName.get(key);
    return info != null ? info : hasRoom() ? add(key, name, null, -1, null) : overflow(null);
  }

  List<ClassInfo> all() {
    return byName.entries();
  }

  long sizeOf(Object object) {
    return instrumentation.getObjectSize(object);
  }

  private boolean hasRoom() {
    return methods.wholeBudget.allows(0, MemoryBudget.THREADS);
  }

  /** For an application that generates subclasses without end. */
  private ClassInfo overflow(String countedBy) {
    long key = Keyed.mix(2, countedBy == null ? "" : countedBy);
    ClassInfo info = byName.get(key);
    String name = countedBy == null ? "(other classes)" : countedBy + " (other subclasses)";
    return info != null ? info : add(key, name, null, -1, countedBy);
  }

  private ClassInfo add(long key, String name, String loader, long size, String countedBy) {
    methods.budget.charge(190 + name.length());
    return byName.add(new ClassInfo(key, count.incrementAndGet(), name, loader, size, countedBy));
  }

  /** Measures a blank instance, since handing a probe the real one would make it escape. */
  private long shallowSize(Class<?> type) {
    try {
      return Modifier.isAbstract(type.getModifiers())
          ? -1
          : sizeOf(Fields.UNSAFE.allocateInstance(type));
    } catch (InstantiationException | LinkageError uninstantiable) {
      return -1;
    }
  }

  private String countedBy(Class<?> type) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      String loader = Loaders.knownLabel(Loaders.of(level));
      if (methods.hasInstrumentedConstructor(level.getName(), loader)) {
        return level.getName();
      }
    }
    return null;
  }

  private static final class Alias extends SharedTable.Entry {
    final ClassInfo info;

    Alias(long key, ClassInfo info) {
      super(key);
      this.info = info;
    }
  }
}
