package hazards.modular;

/** Runs in a named module that reads only java.base. */
public class Main {
  static int step(int value) {
    return value + 1;
  }

  public static void main(String[] arguments) {
    for (int i = 0; i < 1_000_000; i = step(i)) {}
    System.out.println("module: " + Main.class.getModule().getName());
  }
}
