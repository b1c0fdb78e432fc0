import wrench.agent.Embedder;

/** Ends its recording from a shutdown hook, as a Spark executor does. */
public class Hooked {
  public static void main(String[] args) {
    // In this mode the flight recorder runs from the start, and has a hook of its own.
    Runnable ending = Embedder.start("mode=sample,output=hooked.wrench", false);
    Runtime.getRuntime().addShutdownHook(new Thread(ending));
    System.exit(3);
  }
}
