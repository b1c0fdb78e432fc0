package wrench.agent.config;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Chooses what to profile when the user names nothing: the application's own packages. */
public final class OwnPackages {
  private static final String SPRING_LOADER = "org.springframework.boot.loader.";
  private static final List<String> NESTED_CLASSES =
      List.of("BOOT-INF/classes/", "WEB-INF/classes/");

  private static final Set<String> TOP_LEVEL_DOMAINS =
      Set.of("biz", "com", "dev", "edu", "gov", "info", "mil", "name", "net", "org", "xyz");

  /** Second-level names that many unrelated projects share. */
  private static final Set<String> UMBRELLAS =
      words(
          "ac apache bitbucket co codehaus com eclipse edu fasterxml gitee github gitlab glassfish"
              + " google googlecode gov jboss jetbrains net org sf sourceforge springframework sun");

  /** Names under which builds relocate the libraries that they pack in. */
  private static final Set<String> RELOCATIONS =
      words("relocated repackaged shade shaded third_party thirdparty vendored");

  private static volatile List<String> ofThisJvm;

  private OwnPackages() {}

  /** The {@link #patterns} of the running application, whose jar is read only once. */
  public static List<String> ofThisJvm() {
    if (ofThisJvm == null) {
      String classPath = System.getProperty("java.class.path", "");
      ofThisJvm = patterns(classPath, System.getProperty("sun.java.command", ""));
    }
    return ofThisJvm;
  }

  /**
   * Regexes for class names, from {@code java.class.path} and {@code sun.java.command}; none if
   * those name no application.
   */
  public static List<String> patterns(String classPath, String command) {
    String path = classPath == null ? "" : classPath;
    String mainClass = command == null ? "" : mainClass(path, command).replace('/', '.');
    if (mainClass.isEmpty()) {
      return List.of();
    }
    if (Launchers.isLauncher(mainClass)) {
      return Launchers.patterns(mainClass, path, command);
    }
    Set<String> folders = foldersBeside(mainClass, path);
    Set<String> nested = nestedPackages(folders, mainClass);
    return patternsOf(nested.isEmpty() ? Set.of(root(mainClass)) : nested, folders);
  }

  /**
   * For sorted packages with closing dots, less the libraries that {@code folders} show in them.
   */
  static List<String> patternsOf(Set<String> packages, Set<String> folders) {
    List<String> patterns = new ArrayList<>();
    for (String name : outermost(packages)) {
      patterns.add(pattern(name, folders));
    }
    return patterns;
  }

  /**
   * Whether the file is one of the application's authors'. Spring and Hibernate generate classes
   * into the packages of libraries, such as {@code X__BeanDefinitions} and {@code
   * X$$SpringCGLIB$$0}.
   */
  static boolean showsOwnPackage(String path, String extension) {
    String name = path.substring(path.lastIndexOf('/') + 1);
    boolean generated = name.contains("__") || name.contains("$$") || name.contains("$Hibernate");
    return name.endsWith(extension) && !name.startsWith("module-info.") && !generated;
  }

  private static String mainClass(String classPath, String command) {
    // With -jar the command starts with the jar, whose name may hold spaces.
    if ((command + " ").startsWith(classPath + " ") && new File(classPath).isFile()) {
      try (JarFile jar = new JarFile(classPath, false)) {
        Manifest manifest = jar.getManifest();
        String name = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
        return name == null ? "" : name.trim();
      } catch (IOException unreadable) {
        return "";
      }
    }
    String first = command.trim().split(" ")[0];
    String module = System.getProperty("jdk.module.main");
    if (module == null || !(first + "/").startsWith(module + "/")) {
      return first;
    }
    if (!first.equals(module)) {
      return first.substring(module.length() + 1);
    }
    Optional<Module> found = ModuleLayer.boot().findModule(module);
    return found.isPresent() ? found.get().getDescriptor().mainClass().orElse("") : "";
  }

  /** The folders with classes in the main class's jar, or in its unpacked Spring Boot jar. */
  private static Set<String> foldersBeside(String mainClass, String classPath) {
    String mainFile = mainClass.replace('.', '/') + ".class";
    Set<String> folders = new TreeSet<>();
    for (String entry : classPath.split(File.pathSeparator)) {
      File file = new File(entry.isEmpty() ? "." : entry);
      if (new File(file, mainFile).isFile()) {
        for (String nested : NESTED_CLASSES) {
          addFolders(new File(file, nested), nested, folders);
        }
        break;
      }
      if (file.isFile() && addFoldersOfJar(file, mainFile, folders)) {
        break;
      }
    }
    return folders;
  }

  private static void addFolders(File folder, String name, Set<String> folders) {
    File[] children = folder.listFiles();
    for (File child : children == null ? new File[0] : children) {
      if (showsOwnPackage(child.getName(), ".class")) {
        folders.add(name);
      } else {
        addFolders(child, name + child.getName() + "/", folders);
      }
    }
  }

  private static boolean addFoldersOfJar(File file, String mainFile, Set<String> folders) {
    try (ZipFile jar = new ZipFile(file)) {
      if (jar.getEntry(mainFile) == null) {
        return false;
      }
      for (Enumeration<? extends ZipEntry> all = jar.entries(); all.hasMoreElements(); ) {
        String name = all.nextElement().getName();
        if (showsOwnPackage(name, ".class")) {
          folders.add(name.substring(0, name.lastIndexOf('/') + 1));
        }
      }
      return true;
    } catch (IOException | IllegalArgumentException unreadable) {
      return false;
    }
  }

  /** The packages of BOOT-INF/classes; of WEB-INF/classes too if Spring Boot launches them. */
  private static Set<String> nestedPackages(Set<String> folders, String mainClass) {
    Set<String> packages = new TreeSet<>();
    for (String nested : NESTED_CLASSES.subList(0, mainClass.startsWith(SPRING_LOADER) ? 2 : 1)) {
      for (String folder : folders) {
        if (folder.startsWith(nested) && !folder.startsWith("META-INF/", nested.length())) {
          packages.add(folder.substring(nested.length()).replace('/', '.'));
        }
      }
    }
    return packages;
  }

  /** Drops from sorted packages each that lies inside another. */
  private static List<String> outermost(Collection<String> packages) {
    List<String> kept = new ArrayList<>();
    String enclosing = "";
    for (String name : packages) {
      if (enclosing.isEmpty() || !name.startsWith(enclosing)) {
        kept.add(name);
        enclosing = name;
      }
    }
    return kept;
  }

  /** The part of the package that names its owner, with a closing dot: {@code com.example.}. */
  private static String root(String className) {
    String[] parts = className.split("\\.");
    int packageLength = parts.length - 1;
    int length = 1;
    if (packageLength > 1 && (parts[0].length() == 2 || TOP_LEVEL_DOMAINS.contains(parts[0]))) {
      length = UMBRELLAS.contains(parts[1]) ? 3 : 2;
    }
    StringBuilder root = new StringBuilder();
    for (int i = 0; i < Math.min(length, packageLength); i++) {
      root.append(parts[i]).append('.');
    }
    return root.toString();
  }

  private static String pattern(String prefix, Set<String> folders) {
    if (prefix.isEmpty()) {
      return "[^.]+";
    }
    Set<String> relocated = new TreeSet<>();
    for (String folder : folders) {
      String name = folder.replace('/', '.');
      if (name.startsWith(prefix)) {
        addRelocation(name.substring(prefix.length()), relocated);
      }
    }
    String without = relocated.isEmpty() ? "" : "(?!" + String.join("|", relocated) + ")";
    return escape(prefix) + without + ".*";
  }

  private static void addRelocation(String subpackage, Set<String> relocated) {
    int end = 0;
    for (String part : subpackage.split("\\.")) {
      end += part.length() + 1;
      // A library brings packages of its own; a last part may just be the application's word.
      if (RELOCATIONS.contains(part) && end < subpackage.length()) {
        relocated.add(escape(subpackage.substring(0, end)));
        return;
      }
    }
  }

  private static String escape(String name) {
    StringBuilder regex = new StringBuilder();
    for (char c : name.toCharArray()) {
      regex.append("\\.$^|?*+()[]{}".indexOf(c) >= 0 ? "\\" : "").append(c);
    }
    return regex.toString();
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }
}
