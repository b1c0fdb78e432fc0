package hazards;

import java.util.List;

/** Runs each awkward shape of code for a number of rounds. The test knows what one round does. */
public class Shapes {
  public static void main(String[] arguments) throws Exception {
    int rounds = Integer.parseInt(arguments[0]);
    List<Runnable> programs =
        List.of(
            new Constructors(),
            new Allocations(),
            new Exceptions(),
            new Forwarding(),
            new OddBytecode());
    for (Runnable program : programs) {
      for (int round = 0; round < rounds; round++) {
        program.run();
      }
    }
    Appearance.print();
    Finalizers.print();
    OddBytecode.loadClassFromTheFuture();
    System.exit(0);
  }
}
