package hazards;

/** Sets a security manager that allows the application next to nothing. */
public class Guarded {
  static class Later {}

  public static void main(String[] arguments) throws InterruptedException {
    System.setSecurityManager(new SecurityManager());
    for (int i = 0; i < 1_000_000; i++) {
      new Later();
    }
    Thread.sleep(300);
    System.exit(0);
  }
}
