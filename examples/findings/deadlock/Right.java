import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Every teller takes the account with the lower number first, so none can wait in a circle. */
public class Right {
  static final class Account {
    final int number;
    int balance = 100;

    Account(int number) {
      this.number = number;
    }
  }

  static void transfer(Account from, Account to, int amount) {
    Account first = from.number < to.number ? from : to;
    Account second = first == from ? to : from;
    synchronized (first) {
      checkForFraud();
      synchronized (second) {
        from.balance -= amount;
        to.balance += amount;
      }
    }
  }

  /** Lasts until the other teller has started too, and waits or is done. */
  static void checkForFraud() {
    for (Thread teller : TELLERS) {
      while (teller != Thread.currentThread() && BUSY.contains(teller.getState())) {
        Thread.yield();
      }
    }
  }

  private static final Set<Thread.State> BUSY = Set.of(Thread.State.NEW, Thread.State.RUNNABLE);
  private static final List<Thread> TELLERS = new ArrayList<>();

  public static void main(String[] args) throws InterruptedException {
    Account a = new Account(1);
    Account b = new Account(2);
    Thread one = new Thread(() -> transfer(a, b, 10), "teller-1");
    Thread two = new Thread(() -> transfer(b, a, 20), "teller-2");
    TELLERS.addAll(List.of(one, two));
    TELLERS.forEach(Thread::start);
    one.join();
    two.join();
    System.out.println(a.balance + " " + b.balance);
  }
}
