package com.example;

import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.TreeMap;
import java.util.jar.Manifest;

/** Prints what a program can see of the way in which it was started. */
public class Mirror {
  public static void main(String[] args) throws Exception {
    for (String argument : args) {
      System.out.println("argument " + Arrays.toString(argument.chars().toArray()));
    }
    System.out.println("stdin " + new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
    System.err.println("to stderr");
    for (String name :
        new String[] {
          "java.class.path", "sun.java.command", "sun.jnu.encoding", "a", "b", "c", "d", "e"
        }) {
      System.out.println(name + "=" + System.getProperty(name));
    }
    System.out.println("charset " + Charset.defaultCharset());
    System.out.println("environment " + new TreeMap<>(System.getenv()));
    Thread main = Thread.currentThread();
    System.out.println(main.getName() + " " + main.isDaemon() + " " + main.isInterrupted());
    System.out.println("frames " + Arrays.toString(new Throwable().getStackTrace()));
    System.out.println("next " + new Thread().getName());
    System.out.println("loader " + ClassLoader.getSystemClassLoader().getClass());
    System.out.println("context " + (main.getContextClassLoader() == Mirror.class.getClassLoader()));
    System.out.println(Mirror.class.getProtectionDomain().getCodeSource().getLocation());
    try (InputStream manifest = Mirror.class.getResourceAsStream("/META-INF/MANIFEST.MF")) {
      System.out.println(new Manifest(manifest).getMainAttributes().getValue("Main-Class"));
    }
    Module base = Object.class.getModule();
    Module own = Mirror.class.getModule();
    System.out.println("opens " + base.isOpen("java.lang.ref", own));
    System.out.println("exports " + base.isExported("jdk.internal.misc", own));
    System.out.println("launcher agent " + System.getProperty("agent.ran"));
    System.out.println("driver " + System.getProperty("driver.ran"));
    System.out.println("linked " + (Mirror.class.getResource("/linked.txt") != null));
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (thread.getName().contains("Python")) {
        System.out.println("stranger " + thread.getName());
      }
    }
  }

  public static class LauncherAgent {
    public static void agentmain(String options) {
      System.setProperty("agent.ran", "yes");
    }
  }

  /** Listed as a JDBC driver, and so never to be initialised. */
  public static class Driver {
    static {
      System.setProperty("driver.ran", "yes");
    }
  }
}
