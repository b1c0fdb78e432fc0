/** A bounded buffer serves whoever can go on, so a consumer that needs a full load starves. */
public class Wrong {
  static final class Buffer {
    private static final int CAPACITY = 8;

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
    synchronized boolean take(int load) throws InterruptedException {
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
