package wrench.agent;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.AllPermission;
import java.security.Permissions;
import java.security.ProtectionDomain;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Loads one instance of the agent. The JDK's internals are opened to this loader's module alone, so
 * the application gains no access that it lacked.
 */
final class AgentLoader extends ClassLoader {
  private static final String PROBE = "java.lang.WrenchProbe";

  static {
    registerAsParallelCapable();
  }

  private final ZipFile jar;
  private final char instance;
  private final ProtectionDomain domain;

  private AgentLoader(ZipFile jar, char instance) {
    super("wrench", getPlatformClassLoader());
    this.jar = jar;
    this.instance = instance;
    Permissions all = new Permissions();
    all.add(new AllPermission());
    this.domain = new ProtectionDomain(null, all);
  }

  static AgentLoader create(Instrumentation instrumentation, File path) throws IOException {
    AgentLoader loader = new AgentLoader(new ZipFile(path), freeInstance());
    Set<Module> agent = Set.of(loader.getUnnamedModule());
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of("jdk.internal.misc", agent),
        Map.of("java.lang", agent),
        Set.of(),
        Map.of());
    return loader;
  }

  private static char freeInstance() {
    for (char instance = '0'; instance <= '9'; instance++) {
      if (Class.forName(Object.class.getModule(), PROBE + instance) == null) {
        return instance;
      }
    }
    throw new IllegalStateException("ten wrench agents are loaded already");
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("wrench.agent.")) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try {
        byte[] bytes = read(name.replace('.', '/') + ".class");
        return defineClass(name, bytes, 0, bytes.length, domain);
      } catch (IOException unreadable) {
        throw new ClassNotFoundException(name, unreadable);
      }
    }
  }

  /** Serves the agent's own class files, with this instance's name for the probes. */
  @Override
  public InputStream getResourceAsStream(String name) {
    try {
      return new ByteArrayInputStream(read(name));
    } catch (IOException missing) {
      return null;
    }
  }

  private byte[] read(String path) throws IOException {
    ZipEntry entry = jar.getEntry(path);
    if (entry == null) {
      throw new IOException(path + " is not in " + jar.getName());
    }
    try (InputStream in = jar.getInputStream(entry)) {
      byte[] bytes = in.readAllBytes();
      if (instance == '0') {
        return bytes;
      }
      // The name keeps its length, so the class file needs no other change.
      return new String(bytes, StandardCharsets.ISO_8859_1)
          .replace("WrenchProbe0", "WrenchProbe" + instance)
          .getBytes(StandardCharsets.ISO_8859_1);
    }
  }
}
