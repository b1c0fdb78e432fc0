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
    for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
      for (int i = 0; i < 40; i++) {
        Worker worker = new Worker();
        worker.start();
        worker.join();
      }
      Brink.fill(4096);
      Brink.fill(64);
      Thread.sleep(25);
      Brink.chain = null;
    }
    System.out.println("workers: " + workers);
  }
}
