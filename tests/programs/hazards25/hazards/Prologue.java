package hazards;

/** Statements before {@code super(...)}. */
public class Prologue extends Exception {
  private final int size;

  Prologue(String text) {
    int parsed;
    try {
      parsed = Integer.parseInt(text);
    } catch (NumberFormatException notANumber) {
      parsed = new Prologue("0").size;
    }
    if (parsed < 0) {
      throw new IllegalArgumentException(text);
    }
    size = parsed;
    super(switch (parsed) {
      case 0 -> "none";
      default -> "some";
    });
  }

  public static void main(String[] arguments) {
    for (String text : new String[] {"1", "x", "-1"}) {
      try {
        System.out.println(new Prologue(text));
      } catch (IllegalArgumentException negative) {
        System.out.println(negative);
      }
    }
  }
}
