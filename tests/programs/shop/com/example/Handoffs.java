package com.example;

import com.sun.net.httpserver.HttpExchange;
import java.net.Socket;
import java.util.Collections;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RecursiveAction;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Each route does its steps on other threads, in another way. */
public final class Handoffs {
  private static final Semaphore SHARED_DONE = new Semaphore(0);
  private static final Runnable SHARED = Handoffs::sharedTask;
  private static final BlockingQueue<Runnable> FOR_THE_STRANGER = new LinkedBlockingQueue<>();
  private static final AtomicInteger QUOTES = new AtomicInteger();
  private static final AtomicInteger STRANGE_TASKS = new AtomicInteger();
  private static final Object LOCK = new Object();
  private static final Thread MADE_EARLY = new Thread(Work::outside);
  private static Timer lazyTimer;

  /** It fails if a task is not the very object that was submitted. */
  private static final ExecutorService POOL =
      new ThreadPoolExecutor(2, 2, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
        @Override
        protected void beforeExecute(Thread thread, Runnable task) {
          if (task != SHARED && !task.getClass().getName().startsWith("java.util.concurrent.")) {
            STRANGE_TASKS.incrementAndGet();
          }
        }
      };

  private static final ExecutorService NARROW = Executors.newSingleThreadExecutor(Handoffs::narrow);
  private static final ExecutorService PATIENT =
      new ThreadPoolExecutor(
          1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(1), Handoffs::waitForRoom);
  private static final ScheduledExecutorService TIMER = Executors.newScheduledThreadPool(1);
  private static final ForkJoinPool FORKS = new ForkJoinPool(3);

  public static void main(String[] arguments) throws Exception {
    int rounds = Integer.parseInt(arguments[0]);
    Thread stranger = new Thread(Handoffs::runStrangers, "stranger");
    stranger.setDaemon(true);
    stranger.start();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    Server server = new Server(threads);
    server.on("/direct", () -> Work.steps(3));
    server.on("/hot", () -> Work.steps(20_000));
    server.on("/pool", Handoffs::onPool);
    server.on("/shared-a", () -> shared(1));
    server.on("/shared-b", () -> shared(2));
    server.on("/full", Handoffs::onFullPool);
    server.on("/future", Handoffs::completedByAStranger);
    server.on("/forks", () -> FORKS.invoke(new Halves(16)));
    server.on("/timer", () -> TIMER.schedule(() -> Work.steps(6), 1, TimeUnit.MILLISECONDS).get());
    server.on("/thread", Handoffs::onNewThreads);
    server.on("/background", Handoffs::startInBackground);
    server.on("/fail", () -> Integer.parseInt("no"));
    server.on("/trace", () -> POOL.submit(() -> new Exception().printStackTrace(System.out)).get());
    server.on("/queue", () -> NARROW.submit(() -> Work.pause(10)).get());
    server.on("/stall", Handoffs::quote);
    server.on("/unawaited", Handoffs::stallBesideAJob);
    server.on("/awaited", () -> POOL.submit(Handoffs::longJob).get());
    server.on("/delayed", Handoffs::delayed);
    server.on("/lock", Handoffs::locked);
    server.http.createContext("/later", exchange -> FOR_THE_STRANGER.add(() -> answer(exchange)));
    // First, while the agent can still afford to walk each stack.
    Load.send(server.port(), rounds, "/pool");
    Load.send(server.port(), rounds, "/queue");
    Load.send(
        server.port(),
        rounds,
        "/direct/#/items/123e4567-e89b-12d3-a456-426614174000;jsessionid=hunter2?token=hunter2",
        "/hot",
        "/shared-a",
        "/shared-b",
        "/full",
        "/future",
        "/forks",
        "/timer",
        "/delayed",
        "/thread",
        "/background",
        "/fail",
        "/later");
    server.http.createContext("/closed", HttpExchange::close);
    try (Socket client = new Socket("127.0.0.1", server.port())) {
      client.getOutputStream().write("GET /closed HTTP/1.0\r\n\r\n".getBytes("ASCII"));
      client.getInputStream().read();
    }
    Load.send(server.port(), 1, "/trace");
    Load.send(server.port(), 1, "/unawaited", "/awaited");
    Load.send(server.port(), 12, "/lock");
    Load.send(server.port(), 150, "/stall");
    for (ExecutorService pool : new ExecutorService[] {POOL, NARROW, PATIENT, TIMER, FORKS, threads}) {
      for (int i = 0; i < 8; i++) {
        pool.submit(Work::outside).get();
      }
      pool.shutdown();
      pool.awaitTermination(1, TimeUnit.MINUTES);
    }
    for (int i = 0; i < 7; i++) {
      job();
    }
    lazyTimer.cancel();
    server.http.stop(0);
    System.out.println(STRANGE_TASKS + " tasks were wrapped");
  }

  static void job() {
    Work.steps(2);
  }

  static void onPool() throws Exception {
    POOL.submit(Handoffs::pooledTask).get();
  }

  static void onFullPool() throws Exception {
    PATIENT.invokeAll(Collections.nCopies(8, Executors.callable(() -> Work.steps(1))));
  }

  static void waitForRoom(Runnable task, ThreadPoolExecutor pool) {
    try {
      pool.getQueue().put(task);
    } catch (InterruptedException stopped) {
      throw new IllegalStateException(stopped);
    }
  }

  static void pooledTask() {
    Work.pause(10);
    Work.steps(4);
  }

  static void shared(int times) throws Exception {
    for (int i = 0; i < times; i++) {
      POOL.execute(SHARED);
    }
    SHARED_DONE.acquire(times);
  }

  static void sharedTask() {
    Work.steps(1);
    SHARED_DONE.release();
  }

  static void completedByAStranger() throws Exception {
    CompletableFuture<Void> source = new CompletableFuture<>();
    CompletableFuture<Void> last =
        source.thenRun(() -> Work.steps(2)).thenRunAsync(() -> Work.steps(3), POOL);
    FOR_THE_STRANGER.add(() -> source.complete(null));
    last.get();
  }

  static void onNewThreads() throws Exception {
    Thread withTask = new Thread(() -> Work.steps(3));
    Thread subclass =
        new Thread() {
          @Override
          public void run() {
            Work.steps(4);
          }
        };
    withTask.start();
    subclass.start();
    withTask.join();
    subclass.join();
  }

  /** As a library does on first use. */
  static synchronized void startInBackground() throws Exception {
    if (lazyTimer == null) {
      lazyTimer = new Timer();
      lazyTimer.schedule(
          new TimerTask() {
            @Override
            public void run() {
              Work.outside();
            }
          },
          0);
      Thread daemon = new Thread(Work::outside);
      daemon.setDaemon(true);
      daemon.start();
      daemon.join();
      MADE_EARLY.start();
      MADE_EARLY.join();
    }
  }

  static void quote() {
    if (QUOTES.incrementAndGet() % 50 == 0) {
      renewToken();
    }
  }

  static void stallBesideAJob() throws Exception {
    POOL.submit(Handoffs::longJob);
    Thread.sleep(300);
  }

  static Void longJob() throws Exception {
    Thread.sleep(600);
    return null;
  }

  static void delayed() throws Exception {
    CompletableFuture.runAsync(
            () -> Work.steps(2), CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS, POOL))
        .get();
  }

  static void renewToken() {
    Work.pause(400);
  }

  static void locked() {
    synchronized (LOCK) {
      Work.pause(40);
    }
  }

  static void answer(HttpExchange exchange) {
    try {
      Work.pause(2);
      exchange.sendResponseHeaders(202, -1);
      exchange.close();
    } catch (Exception failure) {
      throw new IllegalStateException(failure);
    }
  }

  static void runStrangers() {
    try {
      while (true) {
        FOR_THE_STRANGER.take().run();
        Work.outside();
      }
    } catch (InterruptedException stopped) {
      Work.outside();
    }
  }

  static Thread narrow(Runnable task) {
    return new Thread(task, "narrow-1");
  }

  static final class Halves extends RecursiveAction {
    private final int size;

    Halves(int size) {
      this.size = size;
    }

    @Override
    protected void compute() {
      if (size == 1) {
        Work.steps(1);
      } else {
        invokeAll(new Halves(size / 2), new Halves(size / 2));
      }
    }
  }
}
