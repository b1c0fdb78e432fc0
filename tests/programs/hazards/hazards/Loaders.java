package hazards;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.WeakReference;

/** Loads one class into loaders that see less and less, and checks that they can be collected. */
public class Loaders {
  public static class Plugin implements Runnable {
    @Override
    public synchronized void run() {}
  }

  abstract static class Isolating extends ClassLoader {
    Isolating() {
      super(null);
    }

    abstract boolean delegates(String name);

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (name.equals("hazards.Loaders$Plugin")) {
        try (InputStream in = Loaders.class.getResourceAsStream("Loaders$Plugin.class")) {
          byte[] bytes = in.readAllBytes();
          return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException unreadable) {
          throw new ClassNotFoundException(name, unreadable);
        }
      }
      if (!delegates(name)) {
        throw new ClassNotFoundException(name);
      }
      return super.loadClass(name, resolve);
    }
  }

  static class JavaOnly extends Isolating {
    @Override
    boolean delegates(String name) {
      return Policy.allows(name);
    }
  }

  /** First needed when the agent asks the loader for its probes, from inside the transformer. */
  static class Policy {
    static boolean allows(String name) {
      return name.startsWith("java.");
    }
  }

  static class Listed extends Isolating {
    @Override
    boolean delegates(String name) {
      return name.equals("java.lang.Object") || name.equals("java.lang.Runnable");
    }
  }

  static WeakReference<ClassLoader> use(ClassLoader loader, int calls) throws Exception {
    Class<?> type = loader.loadClass("hazards.Loaders$Plugin");
    Runnable plugin = (Runnable) type.getConstructor().newInstance();
    Thread thread = new Thread(() -> repeat(plugin, calls));
    thread.setContextClassLoader(loader);
    thread.start();
    thread.join();
    repeat(plugin, calls);
    return new WeakReference<>(loader);
  }

  static void repeat(Runnable plugin, int calls) {
    for (int i = 0; i < calls; i++) {
      plugin.run();
    }
  }

  public static void main(String[] arguments) throws Exception {
    use(new JavaOnly(), 3);
    use(new Listed(), 7);
    WeakReference<ClassLoader> loader = use(new JavaOnly(), 5);
    for (int tries = 0; tries < 600 && loader.get() != null; tries++) {
      System.gc();
      Thread.sleep(50);
    }
    System.out.println("collected: " + (loader.get() == null));
  }
}
