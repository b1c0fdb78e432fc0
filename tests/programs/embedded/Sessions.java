import wrench.agent.Embedder;

/** Records twice, as a notebook does that restarts its Spark session, and works in between. */
public class Sessions {
  static void step() {}

  static void steps(int count) {
    for (int i = 0; i < count; i++) {
      step();
    }
  }

  public static void main(String[] args) {
    for (int count : new int[] {3, 40}) {
      Runnable ending = Embedder.start("mode=count,output=" + count + ".wrench", true);
      steps(count);
      ending.run();
      steps(500);
    }
  }
}
