package com.example;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * Programs whose times are known. The first argument is their length in milliseconds, the others
 * name them, and each prints its wall and CPU time as it measured them.
 */
public class Times {
  static volatile Object sink;
  static long state = 1;

  static void heavy() {
    long x = state;
    for (int i = 0; i < 60; i++) { x ^= x << 13; x ^= x >>> 7; x ^= x << 17; }
    state = x;
  }

  static void light() {
    long x = state;
    for (int i = 0; i < 20; i++) { x ^= x << 13; x ^= x >>> 7; x ^= x << 17; }
    state = x;
  }

  static void brief(long nanos) {
    for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
      for (int i = 0; i < 10_000; i++) { heavy(); light(); }
    }
  }

  static void copy(byte[] from, byte[] to) { System.arraycopy(from, 0, to, 0, from.length); }

  static void collect() { System.gc(); }

  static void work() { state = Truth.mix(state, 100_000); }

  static int read(Socket socket) throws Exception { return socket.getInputStream().read(); }

  static void burst() { state = Truth.mix(state, 50_000); }

  static void grind(int rounds) { sink = Truth.mix(1, rounds); }

  static void toil(long nanos) {
    for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) sink = Truth.mix(1, 100_000);
  }

  static void descend(int depth, long nanos) {
    if (depth == 0) bottom(nanos); else descend(depth - 1, nanos);
  }

  static void bottom(long nanos) {
    for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) sink = Truth.mix(1, 100_000);
  }

  static void litterBriefly() { for (int i = 0; i < 2_000; i++) sink = new byte[4096]; }

  static void litterLong() { for (int i = 0; i < 2_000; i++) sink = new byte[4096]; }

  public static void main(String[] args) throws Exception {
    for (int i = 1; i < args.length; i++) Truth.run(args[i], Long.parseLong(args[0]) * 1_000_000);
  }

  /** Not included, so that its time is its caller's own. */
  static class Truth {
    static final ThreadMXBean CLOCKS = ManagementFactory.getThreadMXBean();

    final AtomicLong wall = new AtomicLong();
    final AtomicLong cpu = new AtomicLong();

    interface Step { void run() throws Exception; }

    static long mix(long x, int rounds) {
      for (int i = 0; i < rounds; i++) { x ^= x << 13; x ^= x >>> 7; x ^= x << 17; }
      return x;
    }

    void time(Step step) {
      long ran = CLOCKS.getCurrentThreadCpuTime();
      long start = System.nanoTime();
      try {
        step.run();
      } catch (Exception failure) {
        throw new IllegalStateException(failure);
      }
      wall.addAndGet(System.nanoTime() - start);
      cpu.addAndGet(CLOCKS.getCurrentThreadCpuTime() - ran);
    }

    static void run(String name, long nanos) throws Exception {
      Truth truth = new Truth();
      Thread thread = new Thread(() -> new Truth().time(() -> truth.play(name, nanos)), name);
      thread.start();
      thread.join();
      System.out.println(name + "-wall " + truth.wall + "\n" + name + "-cpu " + truth.cpu);
    }

    static void all(List<Thread> threads) throws InterruptedException {
      for (Thread thread : threads) thread.start();
      for (Thread thread : threads) thread.join();
    }

    void play(String name, long nanos) throws Exception {
      List<Thread> threads = new ArrayList<>();
      switch (name) {
        case "short":
          while (cpu.get() < nanos / 2) time(() -> brief(nanos)); // on a busy machine too
          break;
        case "copy":
          byte[] from = new byte[32 << 20], to = new byte[32 << 20];
          while (wall.get() < nanos) time(() -> copy(from, to));
          break;
        case "collect":
          List<Object> kept = new ArrayList<>();
          for (int i = 0; i < 1_000_000; i++) kept.add(new int[2]);
          sink = kept;
          while (wall.get() < nanos) time(Times::collect);
          break;
        case "socket":
          converse(nanos);
          break;
        case "bursts":
          while (cpu.get() < nanos / 2) {
            time(Times::burst);
            LockSupport.parkNanos(50_000);
          }
          break;
        case "crowd":
          for (int i = 0; i < 48; i++) {
            threads.add(new Thread(() -> time(() -> grind((int) (nanos / 50))), "crowd-" + i));
          }
          all(threads);
          break;
        case "names":
          for (int i = 0; i < 200; i++) {
            Runnable job = i == 137 ? () -> time(() -> toil(nanos)) : () -> LockSupport.parkNanos(nanos);
            threads.add(new Thread(job, "member-" + i));
          }
          all(threads);
          break;
        case "deep":
          time(() -> descend(700, nanos));
          break;
        case "litter":
          for (int i = 0; i < 60; i++) {
            // The JVM seeds its sampler with each new thread's address. A thread that stays takes
            // the one that has just been freed, so that the rounds do not repeat one sequence.
            Thread stays = new Thread(() -> new Semaphore(0).acquireUninterruptibly());
            stays.setDaemon(true);
            stays.start();
            all(List.of(new Thread(Times::litterBriefly)));
            litterLong();
          }
          break;
        default:
          throw new IllegalArgumentException(name);
      }
    }

    void converse(long nanos) throws Exception {
      try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
          Socket near = new Socket(server.getInetAddress(), server.getLocalPort());
          Socket far = server.accept()) {
        far.setTcpNoDelay(true);
        Thread writer = new Thread(() -> {
          try {
            while (true) {
              LockSupport.parkNanos(400_000);
              far.getOutputStream().write(1);
            }
          } catch (Exception closed) {
            // The conversation is over.
          }
        });
        writer.setDaemon(true);
        writer.start();
        while (cpu.get() < nanos / 2) {
          time(Times::work);
          read(near);
        }
      }
    }
  }
}
