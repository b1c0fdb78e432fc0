/** Two classes each think that their lock is private, but equal string literals are one object. */
public class Wrong {
  public static void main(String[] args) throws InterruptedException {
    Thread mail = new Thread(WrongMailer::send, "mail");
    Thread print = new Thread(WrongPrinter::print, "print");
    mail.start();
    print.start();
    mail.join();
    print.join();
    System.out.println(WrongMailer.letters + " letter, " + WrongPrinter.pages + " page");
  }
}

final class WrongMailer {
  private static final String LOCK = "lock";
  static int letters;

  static void send() {
    synchronized (LOCK) {
      letters++;
    }
  }
}

final class WrongPrinter {
  private static final String LOCK = "lock";
  static int pages;

  static void print() {
    synchronized (LOCK) {
      pages++;
    }
  }
}
