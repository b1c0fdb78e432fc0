import wrench.agent.config.OwnPackages;

/** Prints the patterns for each pair of a class path and a command. */
public class Choose {
  public static void main(String[] args) {
    System.setProperty("jdk.module.main", "shop"); // as `java -m shop/...` does
    for (int i = 0; i < args.length; i += 2) {
      System.out.println(String.join(" ", OwnPackages.patterns(args[i], args[i + 1])));
    }
  }
}
