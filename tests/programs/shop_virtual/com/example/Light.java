package com.example;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A virtual thread for each request, which starts more of them. */
public final class Light {
  private static volatile long sink;

  public static void main(String[] arguments) throws Exception {
    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    Server server = new Server(threads);
    server.on("/fan", Light::fanOut);
    server.on("/spin", Light::spin);
    server.on("/pinned", () -> sink += Pinned.VALUE);
    Load.send(server.port(), 40, "/fan", "/spin");
    Load.send(server.port(), 1, "/pinned");
    threads.close();
    server.http.stop(0);
  }

  static void fanOut() throws Exception {
    Work.steps(1);
    Thread single = Thread.startVirtualThread(Light::task);
    try (ExecutorService tasks = Executors.newVirtualThreadPerTaskExecutor()) {
      tasks.submit(Light::task);
      tasks.submit(Light::task);
    }
    single.join();
  }

  static void task() {
    Work.steps(1);
    Work.pause(1);
    Work.steps(1);
  }

  static void spin() {
    for (int i = 0; i < 3_000_000; i++) {
      sink += i;
    }
  }

  /** A class initialiser pins on every JDK. */
  static final class Pinned {
    static final int VALUE = slowly();

    static int slowly() {
      Work.pause(150);
      return 1;
    }
  }
}
