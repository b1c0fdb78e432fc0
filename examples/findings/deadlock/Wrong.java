import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Two tellers each hold one account and wait for the other. The bank gives up on them. */
public class Wrong {
  static final class Account {
    final int number;
    int balance = 100;

    Account(int number) {
      this.number = number;
    }
  }

  static void transfer(Account from, Account to, int amount) {
    synchronized (from) {
      checkForFraud();
      synchronized (to) {
        from.balance -= amount;
        to.balance += amount;
      }
    }
  }

  /** Lasts until the other teller has started too. */
  static void checkForFraud() {
    CHECKING.countDown();
    try {
      CHECKING.await();
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    }
  }

  private static final CountDownLatch CHECKING = new CountDownLatch(2);

  public static void main(String[] args) throws InterruptedException {
    Account a = new Account(1);
    Account b = new Account(2);
    Thread one = new Thread(() -> transfer(a, b, 10), "teller-1");
    Thread two = new Thread(() -> transfer(b, a, 20), "teller-2");
    for (Thread teller : List.of(one, two)) {
      teller.setDaemon(true);
      teller.start();
    }
    CHECKING.await();
    one.join(1000);
    two.join(1000);
    System.out.println(one.isAlive() ? "The tellers are stuck." : a.balance + " " + b.balance);
  }
}
