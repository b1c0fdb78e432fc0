package com.example;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;

/** Two system class loaders, of which one takes agents. */
public class Loaders {
  public static class Closed extends URLClassLoader {
    public Closed(ClassLoader parent) {
      super(new URL[0], parent);
    }
  }

  public static class Open extends URLClassLoader {
    public Open(ClassLoader parent) {
      super(new URL[0], parent);
    }

    void appendToClassPathForInstrumentation(String jar) throws IOException {
      addURL(new File(jar).toURI().toURL());
    }
  }

  public static void main(String[] arguments) throws IOException {
    System.out.println("ready");
    System.in.read();
  }
}
