package hazards;

/** An exception that costs nothing to throw. */
public class Refusal extends RuntimeException {
  public static final Refusal INSTANCE = new Refusal();

  private Refusal() {
    super(null, null, false, false);
  }

  public static int unless(boolean fine) {
    if (!fine) {
      throw INSTANCE;
    }
    return 1;
  }

  public static void expect(Runnable action) {
    try {
      action.run();
    } catch (Refusal expected) {
      return;
    }
    throw new AssertionError("the exception was lost");
  }
}
