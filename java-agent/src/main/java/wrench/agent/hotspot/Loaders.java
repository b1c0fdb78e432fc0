package wrench.agent.hotspot;

import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Names class loaders without keeping them alive or calling their code. */
public final class Loaders {
  /** Past so many loaders of one class, the rest share a name, and their classes their rows. */
  private static final int MOST_OF_A_KIND = 100;

  private static final ConcurrentHashMap<Key, String> LABELS = new ConcurrentHashMap<>();
  private static final ConcurrentHashMap<String, AtomicInteger> SEEN = new ConcurrentHashMap<>();

  private static final long LOADER = Fields.UNSAFE.objectFieldOffset(Class.class, "classLoader");

  private Loaders() {}

  /** The class's loader, without a question to the application's security manager. */
  public static ClassLoader of(Class<?> type) {
    return (ClassLoader) Fields.get(type, LOADER);
  }

  /** The name that {@link #label} gave the loader, or null. It takes no lock. */
  public static String knownLabel(ClassLoader loader) {
    if (loader == null) {
      return "bootstrap";
    }
    return LABELS.get(new Key(loader));
  }

  public static String label(ClassLoader loader) {
    String known = knownLabel(loader);
    if (known != null) {
      return known;
    }
    String label = newLabel(loader.getClass().getName());
    known = LABELS.putIfAbsent(new Key(loader), label);
    return known == null ? label : known;
  }

  public static void forgetCollected() {
    for (Key key : LABELS.keySet()) {
      if (key.get() == null) {
        LABELS.remove(key);
      }
    }
  }

  private static String newLabel(String type) {
    if (type.equals("jdk.internal.loader.ClassLoaders$AppClassLoader")) {
      return "app";
    }
    if (type.equals("jdk.internal.loader.ClassLoaders$PlatformClassLoader")) {
      return "platform";
    }
    SEEN.putIfAbsent(type, new AtomicInteger());
    int number = SEEN.get(type).incrementAndGet();
    return type + '#' + (number <= MOST_OF_A_KIND ? Integer.toString(number) : "many");
  }

  private static final class Key extends WeakReference<ClassLoader> {
    private final int hash;

    Key(ClassLoader loader) {
      super(loader);
      hash = System.identityHashCode(loader);
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(Object other) {
      ClassLoader loader = get();
      return other == this
          || (loader != null && other instanceof Key && ((Key) other).get() == loader);
    }
  }
}
