package wrench.agent.hotspot;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/**
 * Defines the classes of {@code wrench.agent.boot}, which the build moves into {@code java.lang}.
 * Appending to the boot class path instead would print a warning and miss OSGi-style loaders.
 */
public final class BootClasses {
  private BootClasses() {}

  public static void defineProbes() {
    define("WrenchProbe0Row");
    define("WrenchProbe0Cell");
    define("WrenchProbe0Arrays");
    define("WrenchProbe0");
  }

  public static void define(String simpleName) {
    String path = "java/lang/" + simpleName + ".class";
    if (Class.forName(Object.class.getModule(), "java.lang." + simpleName) != null) {
      return;
    }
    // The loader renames the probes of a second agent inside class files, but not in the jar.
    String entry = path.replaceFirst("[0-9]", "0");
    try (InputStream in = BootClasses.class.getClassLoader().getResourceAsStream(entry)) {
      MethodHandles.Lookup javaLang =
          MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup());
      Class.forName(javaLang.defineClass(in.readAllBytes()).getName(), true, null);
    } catch (IOException | ReflectiveOperationException failure) {
      throw new IllegalStateException("cannot define " + path, failure);
    }
  }
}
