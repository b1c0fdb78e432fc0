package shop.app;

public class Main {
  static void serve() {}

  public static void main(String[] args) {
    for (int i = 0; i < 7; i++) {
      serve();
    }
  }
}
