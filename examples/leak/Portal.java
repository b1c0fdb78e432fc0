/** Visitors log in, see a page and log out. With the argument {@code fixed}, it does not leak. */
public final class Portal {
  static volatile byte[] lastPage;

  private Portal() {}

  /** It allocates four times as much as a login, and keeps none of it. */
  static void render() {
    for (int part = 0; part < 4; part++) {
      lastPage = new byte[64_000];
    }
  }

  public static void main(String[] args) throws InterruptedException {
    boolean fixed = args.length > 0;
    for (int user = 0; user < 1500; user++) {
      String token = Sessions.login(user);
      render();
      if (fixed) {
        Sessions.logout(token);
      } else {
        Sessions.logout(user);
      }
      Thread.sleep(2);
    }
  }
}
