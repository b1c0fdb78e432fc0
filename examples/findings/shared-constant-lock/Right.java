/** Each class has a lock object of its own. */
public class Right {
  public static void main(String[] args) throws InterruptedException {
    Thread mail = new Thread(RightMailer::send, "mail");
    Thread print = new Thread(RightPrinter::print, "print");
    mail.start();
    print.start();
    mail.join();
    print.join();
    System.out.println(RightMailer.letters + " letter, " + RightPrinter.pages + " page");
  }
}

final class RightMailer {
  private static final Object LOCK = new Object();
  static int letters;

  static void send() {
    synchronized (LOCK) {
      letters++;
    }
  }
}

final class RightPrinter {
  private static final Object LOCK = new Object();
  static int pages;

  static void print() {
    synchronized (LOCK) {
      pages++;
    }
  }
}
