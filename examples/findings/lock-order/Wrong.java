import java.util.List;

/** Two transfers lock the same accounts in opposite orders. Only their timing saves them. */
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
      synchronized (to) {
        from.balance -= amount;
        to.balance += amount;
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Account a = new Account(1);
    Account b = new Account(2);
    Thread morning = new Thread(() -> transfer(a, b, 10), "morning");
    Thread evening = new Thread(() -> transfer(b, a, 20), "evening");
    for (Thread teller : List.of(morning, evening)) {
      teller.start();
      teller.join();
    }
    System.out.println(a.balance + " " + b.balance);
  }
}
