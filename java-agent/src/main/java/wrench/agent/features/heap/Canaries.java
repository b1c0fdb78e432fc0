package wrench.agent.features.heap;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.List;

/** Garbage that is made to be collected, which tells how far collections have got. */
final class Canaries {
  /** The gaps between canaries grow by one part in so many, which keeps them few. */
  private static final int SPACING = 32;

  private final ReferenceQueue<Object> collected = new ReferenceQueue<>();
  private final List<Canary> plain = new ArrayList<>();
  private Canary loader;
  private boolean wholeHeap;
  private long sweptUpTo = System.nanoTime();

  private static final class Canary extends PhantomReference<Object> {
    final long madeAt = System.nanoTime();

    Canary(Object referent, ReferenceQueue<Object> queue) {
      super(referent, queue);
    }
  }

  private static final class EmptyLoader extends ClassLoader {
    EmptyLoader() {
      super("wrench canary", null);
    }
  }

  Canaries() {}

  /** Only a collection of the whole heap frees a class loader that the JVM has made use of. */
  void renewLoader() {
    if (loader == null) {
      ClassLoader empty = new EmptyLoader();
      try {
        Class.forName(Object.class.getName(), false, empty);
      } catch (ClassNotFoundException impossible) {
        throw new IllegalStateException(impossible);
      }
      loader = new Canary(empty, collected);
    }
  }

  void addPlain(long now) {
    if (plain.isEmpty()
        || (now - plain.get(plain.size() - 1).madeAt) * SPACING >= now - plain.get(0).madeAt) {
      plain.add(new Canary(new Object(), collected));
    }
  }

  /** Whether any was collected since the last look. It allocates nothing. */
  boolean look() {
    boolean any = false;
    for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
      any = true;
      if (gone == loader) {
        loader = null;
        wholeHeap = true;
      }
      long madeAt = ((Canary) gone).madeAt;
      sweptUpTo = madeAt - sweptUpTo > 0 ? madeAt : sweptUpTo;
    }
    while (!plain.isEmpty() && plain.get(0).madeAt - sweptUpTo <= 0) {
      plain.remove(0);
    }
    return any;
  }

  /** A collection that began after this reading of the nano clock has ended. */
  long sweptUpTo() {
    return sweptUpTo;
  }

  boolean sawWholeHeap() {
    return wholeHeap;
  }

  void noteWholeHeap() {
    wholeHeap = true;
  }

  void forgetWholeHeap() {
    wholeHeap = false;
  }
}
