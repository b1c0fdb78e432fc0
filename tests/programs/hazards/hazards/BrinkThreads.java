package hazards;

/** Threads end by the hundred, and then the heap is full while the agent files their counts. */
public class BrinkThreads {
  static final class Worker extends Thread {
    Worker() {
      super("worker-" + workers++);
    }

    @Override
    public void run() {
      for (int i = 0; i < 10; i++) {
        job();
      }
    }
  }

  static int workers;

  static void job() {}

  public static void main(String[] arguments) throws InterruptedException {
    // Its first call needs room.
    Brink.work(1_000_000);
    for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
      for (int i = 0; i < 40; i++) {
        Worker worker = new Worker();
        worker.start();
        worker.join();
      }
      Brink.fill(4096);
      Brink.fill(64);
      Brink.work(25_000_000);
      Brink.chain = null;
    }
    System.out.println("workers: " + workers);
  }
}
