package wrench.agent.tools;

import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;
import wrench.agent.config.Options;
import wrench.agent.config.Selector;
import wrench.agent.rewrite.ClassRewriter;
import wrench.agent.rewrite.Outcome;

/**
 * Reads the agent's options, a class path, a command, and each class's name and bytes. Answers with
 * what the agent would do to them, and to the JDK's classes that the patterns reach.
 */
public final class DryRun {
  private final Pipe pipe;
  private final Options options;
  private final Selector selector;
  private final List<PatternTally> includes = new ArrayList<>();
  private final List<PatternTally> excludes = new ArrayList<>();
  private final Set<String> names = new LinkedHashSet<>();

  private DryRun(Pipe pipe, Options options) {
    this.pipe = pipe;
    this.options = options;
    this.selector = new Selector(options);
    options.include.forEach(each -> includes.add(new PatternTally(each, options.matchMethods)));
    options.exclude.forEach(each -> excludes.add(new PatternTally(each, options.matchMethods)));
  }

  public static void main(String[] args) throws IOException {
    try (Pipe pipe = new Pipe()) {
      String argument = pipe.readText();
      // With no include, Options chooses one by these.
      System.setProperty("java.class.path", pipe.readText());
      System.setProperty("sun.java.command", pipe.readText());
      DryRun run = new DryRun(pipe, new Options(argument));
      for (String name = pipe.readText(); name != null; name = pipe.readText()) {
        run.examine(name, pipe.read(), false);
      }
      if (run.selector.mayReachJdk()) {
        run.examineJdk();
      }
      run.writePatterns();
    }
  }

  private void examineJdk() throws IOException {
    for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
      try (ModuleReader reader = module.open()) {
        for (String file : reader.list().collect(Collectors.toList())) {
          if (file.endsWith(".class")) {
            String name = file.substring(0, file.lastIndexOf('.')).replace('/', '.');
            if (selector.mayConsider(name, true)) {
              examine(name, reader.open(file).orElseThrow().readAllBytes(), true);
            } else if (name.startsWith("java")) {
              names.add(name);
            }
          }
        }
      }
    }
  }

  private void examine(String className, byte[] bytes, boolean jdk) throws IOException {
    List<String> methods = methodNames(bytes);
    for (String method : options.matchMethods ? methods : List.of("")) {
      names.add(options.matchMethods ? className + '.' + method : className);
      boolean included = false;
      for (PatternTally include : includes) {
        included |= include.count(className, method, jdk);
      }
      if (included) {
        excludes.forEach(exclude -> exclude.count(className, method, false));
      }
    }
    includes.forEach(include -> include.tryOtherSetting(className, methods, jdk));
    if (selector.considers(className, jdk)) {
      ClassRewriter rewriter =
          new ClassRewriter(selector, className, jdk, (n, d) -> 1, true, List.of());
      rewriter.rewrite(bytes);
      for (Outcome each : rewriter.outcomes) {
        pipe.write(
            "method", className, each.name, each.descriptor, each.skipped ? each.reason : "");
      }
    }
  }

  private static List<String> methodNames(byte[] bytes) {
    ClassNode node = new ClassNode();
    try {
      new ClassReader(bytes).accept(node, ClassReader.SKIP_CODE);
    } catch (RuntimeException unreadable) {
      return List.of(); // The rewriter says why, if the class is selected.
    }
    return node.methods.stream().map(method -> method.name).collect(Collectors.toList());
  }

  private void writePatterns() throws IOException {
    for (PatternTally include : includes) {
      include.write("include", pipe);
    }
    for (PatternTally exclude : excludes) {
      exclude.write("exclude", pipe);
    }
    if (includes.stream().anyMatch(include -> include.matches == 0)) {
      for (String name : names) {
        pipe.write("name", name);
      }
    }
  }
}
