import java.util.concurrent.Semaphore;

/** Consumers queue at a fair semaphore, so each is served in the order that it came. */
public class Right {
  static final class Buffer {
    private static final int CAPACITY = 8;

    private final Semaphore queue = new Semaphore(1, true);
    private int items;
    private boolean closed;

    synchronized void put() throws InterruptedException {
      while (items == CAPACITY) {
        wait();
      }
      items++;
      notifyAll();
    }

    /** False once the buffer is closed. */
    boolean take(int load) throws InterruptedException {
      queue.acquire();
      try {
        return takeInTurn(load);
      } finally {
        queue.release();
      }
    }

    private synchronized boolean takeInTurn(int load) throws InterruptedException {
      while (items < load) {
        if (closed) {
          return false;
        }
        wait();
      }
      items -= load;
      notifyAll();
      return true;
    }

    synchronized void close() {
      closed = true;
      notifyAll();
    }
  }

  static Thread consumer(String name, Buffer buffer, int load) {
    Thread thread =
        new Thread(
            () -> {
              try {
                int loads = 0;
                while (buffer.take(load)) {
                  loads++;
                }
                System.out.println(name + " got " + loads + " loads");
              } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
              }
            },
            name);
    thread.start();
    return thread;
  }

  /** The consumers keep up with the producer, however slow the machine. */
  static void awaitIdle(Thread consumer) {
    while (consumer.getState() != Thread.State.WAITING) {
      Thread.yield();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Buffer buffer = new Buffer();
    Thread bicycle = consumer("bicycle", buffer, 1);
    Thread truck = consumer("truck", buffer, Buffer.CAPACITY);
    for (int i = 0; i < 300; i++) {
      Thread.sleep(1); // the work of making an item
      awaitIdle(bicycle);
      awaitIdle(truck);
      buffer.put();
    }
    buffer.close();
    bicycle.join();
    truck.join();
  }
}
