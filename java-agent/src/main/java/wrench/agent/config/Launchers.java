package wrench.agent.config;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Enumeration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/**
 * Finds the user's code where the main class is not theirs: under a build tool, a test runner, a
 * server or Spark. Where there is none to find, nothing is chosen rather than the launcher itself.
 */
public final class Launchers {
  /** A system property in which a plugin of the launcher names the patterns, between spaces. */
  public static final String HANDED_DOWN = "wrench.own.packages";

  private static final String MAVEN = "org.codehaus.plexus.classworlds.";
  private static final String SOURCE_LAUNCHER = "com.sun.tools.javac.launcher.";
  private static final String[] LAUNCHERS =
      (MAVEN
              + " org.apache.maven.surefire. org.apache.maven.wrapper. org.apache.tools.ant."
              + " org.gradle. worker.org.gradle. xsbt.boot. sbt. org.junit. junit. org.testng."
              + " com.intellij.rt. org.eclipse.jdt.internal.junit. org.apache.spark."
              + " org.apache.catalina.startup. org.eclipse.jetty.start. org.jboss.modules."
              + " io.quarkus.bootstrap. net.bytebuddy.agent. com.sun.tools. sun. jdk.")
          .split(" ");

  /** A class path may name a home folder. */
  private static final int MOST_FOLDERS = 5000;

  private Launchers() {}

  static boolean isLauncher(String mainClass) {
    for (String prefix : LAUNCHERS) {
      if (mainClass.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  static List<String> patterns(String mainClass, String classPath, String command) {
    String handedDown = System.getProperty(HANDED_DOWN);
    if (handedDown != null) {
      return handedDown.isEmpty() ? List.of() : List.of(handedDown.split(" "));
    }
    Set<String> packages = new TreeSet<>();
    if (mainClass.contains(SOURCE_LAUNCHER)) {
      addPackageOfSourceFile(command, packages);
    } else if (mainClass.startsWith(MAVEN)) {
      // Maven may run the project's code itself, and may not have compiled it yet.
      for (String sources : List.of("src/main/", "src/test/")) {
        addPackages(new File(sources + "java"), ".java", packages);
        addPackages(new File(sources + "kotlin"), ".kt", packages);
      }
    } else {
      // A build puts the project's classes in folders, and its libraries in jars.
      for (File entry : entries(classPath)) {
        addPackages(entry, ".class", packages);
      }
    }
    return OwnPackages.patternsOf(packages, Set.of());
  }

  /** A value for {@link #HANDED_DOWN}, from a job's jar URIs and the driver's command. */
  public static String ofSparkJob(String jars, String command) {
    Matcher mainClass = Pattern.compile(" --class (\\S+)").matcher(command);
    String mainFile = mainClass.find() ? mainClass.group(1).replace('.', '/') + ".class" : "";
    Set<String> packages = new TreeSet<>();
    for (String uri : jars.split(",")) {
      File file = localFile(new File("").getAbsoluteFile().toURI(), uri);
      // Those in Ivy's cache are the libraries of --packages.
      if (file == null || file.getPath().contains(".ivy2")) {
        continue;
      }
      try (ZipFile jar = new ZipFile(file)) {
        if (!mainFile.isEmpty() && jar.getEntry(mainFile) != null) {
          return String.join(" ", OwnPackages.patterns(file.getPath(), mainClass.group(1)));
        }
        if (jar.getEntry("wrench/agent/Agent.class") == null) {
          addPackages(jar, packages);
        }
      } catch (IOException unreadable) {
        // Spark reports it.
      }
    }
    return String.join(" ", OwnPackages.patternsOf(packages, Set.of()));
  }

  /** Test runners hide a long class path in the manifest of one jar. */
  private static List<File> entries(String classPath) {
    List<File> entries = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator)) {
      if (!entry.isEmpty()) {
        entries.add(new File(entry));
      }
    }
    if (entries.size() == 1 && entries.get(0).isFile()) {
      try (JarFile jar = new JarFile(entries.get(0), false)) {
        Manifest manifest = jar.getManifest();
        String more = manifest == null ? null : manifest.getMainAttributes().getValue("Class-Path");
        for (String uri : more == null ? new String[0] : more.split(" ")) {
          File file = localFile(entries.get(0).toURI(), uri);
          if (file != null) {
            entries.add(file);
          }
        }
      } catch (IOException unreadable) {
        // The JVM reports it.
      }
    }
    return entries;
  }

  private static File localFile(URI base, String uri) {
    try {
      return uri.isEmpty() ? null : new File(base.resolve(uri));
    } catch (IllegalArgumentException remote) {
      return null;
    }
  }

  private static void addPackages(File root, String extension, Set<String> packages) {
    Deque<String> folders = new ArrayDeque<>(List.of(""));
    for (int seen = 0; seen < MOST_FOLDERS && !folders.isEmpty(); seen++) {
      String folder = folders.remove();
      String[] names = new File(root, folder).list();
      for (String name : names == null ? new String[0] : names) {
        if (OwnPackages.showsOwnPackage(name, extension)) {
          packages.add(folder.replace('/', '.'));
        } else if (name.indexOf('.') < 0 && name.indexOf('-') < 0) {
          folders.add(folder + name + "/");
        }
      }
    }
  }

  private static void addPackages(ZipFile jar, Set<String> packages) {
    for (Enumeration<? extends ZipEntry> all = jar.entries(); all.hasMoreElements(); ) {
      String name = all.nextElement().getName();
      if (OwnPackages.showsOwnPackage(name, ".class") && name.indexOf('-') < 0) {
        packages.add(name.substring(0, name.lastIndexOf('/') + 1).replace('/', '.'));
      }
    }
  }

  private static void addPackageOfSourceFile(String command, Set<String> packages) {
    String[] words = command.split(" ");
    String path = "";
    // The file follows the launcher's name, and its own name may hold spaces.
    for (int i = 1; i < words.length; i++) {
      path += (i == 1 ? "" : " ") + words[i];
      if (new File(path).isFile()) {
        try (InputStream in = new FileInputStream(path)) {
          String source = new String(in.readAllBytes(), StandardCharsets.UTF_8);
          Matcher declared = Pattern.compile("(?m)^\\s*package\\s+([^\\s;]+)\\s*;").matcher(source);
          packages.add(declared.find() ? declared.group(1) + "." : "");
        } catch (IOException unreadable) {
          // The launcher reports it.
        }
        return;
      }
    }
  }
}
