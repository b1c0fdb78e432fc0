package hazards;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Very many short threads, a few thousand at most alive at a time. */
public class Churn {
  static class Job {
    void work() {}
  }

  public static void main(String[] arguments) throws Exception {
    int threads = Integer.parseInt(arguments[1]);
    boolean virtual = arguments[0].equals("virtual");
    int atOnce = virtual ? 5000 : 50;
    ExecutorService executor =
        virtual
            ? (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : null;
    Semaphore room = new Semaphore(atOnce);
    Runnable task = () -> {
      Job job = new Job();
      job.work();
      Thread.yield();
      job.work();
      room.release();
    };
    for (int i = 0; i < threads; i++) {
      room.acquire();
      if (virtual) {
        executor.execute(task);
      } else {
        new Thread(task, "worker-" + i).start();
      }
    }
    room.acquire(atOnce);
  }
}
