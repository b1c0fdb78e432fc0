package com.example;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.management.ObjectName;

/**
 * Four common leaks at once, or with {@code mended} their twins, beside a cache, a warm-up and a
 * decoy that makes more than any of them and keeps nothing. Each leak keeps 12 kB a round.
 */
public final class Leaks {
  static final int SIZE = 12_000;

  static volatile Object sink;
  static boolean mended;

  static final class Sessions {
    static final Map<Integer, byte[]> ALL = new HashMap<>();

    static void login(int user) {
      ALL.put(user, new byte[SIZE]);
      if (mended) {
        ALL.remove(user - 100);
      }
    }
  }

  static final class Window implements Runnable {
    final short[] pixels = new short[SIZE / Short.BYTES];

    @Override
    public void run() {}
  }

  static final class Events {
    static final List<Runnable> LISTENERS = new ArrayList<>();

    static void open() {
      Window window = new Window();
      LISTENERS.add(window);
      if (mended) {
        LISTENERS.remove(window);
      }
    }
  }

  static final class Audit {
    static final ThreadLocal<List<long[]>> TRAIL = ThreadLocal.withInitial(ArrayList::new);
    static final ExecutorService POOL = Executors.newFixedThreadPool(2);

    static void note() {
      TRAIL.get().add(new long[SIZE / Long.BYTES]);
      if (mended) {
        TRAIL.remove();
      }
    }
  }

  /** Its worker sends one mail for every eight that are posted. */
  static final class Mail implements Runnable {
    static final Semaphore STAMPS = new Semaphore(0);
    static final ExecutorService OUTBOX =
        mended
            ? new ThreadPoolExecutor(
                1,
                1,
                0,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(100),
                new ThreadPoolExecutor.DiscardPolicy())
            : Executors.newFixedThreadPool(1);

    final double[] body = new double[SIZE / Double.BYTES];

    static void post(int number) {
      OUTBOX.execute(new Mail());
      STAMPS.release(number % 8 == 0 ? 1 : 0);
    }

    @Override
    public void run() {
      STAMPS.acquireUninterruptibly();
    }
  }

  static final class Cache {
    static final Map<Integer, float[]> RECENT =
        new LinkedHashMap<>() {
          @Override
          protected boolean removeEldestEntry(Map.Entry<Integer, float[]> eldest) {
            return size() > 1000;
          }
        };
    static final List<String> DICTIONARY = new ArrayList<>();

    static void use(int key) {
      RECENT.put(key, new float[SIZE / Float.BYTES]);
      if (key < 1000) {
        DICTIONARY.add("w".repeat(SIZE));
      }
    }
  }

  static void decoy() {
    for (int i = 0; i < 4; i++) {
      sink = new byte[SIZE];
    }
  }

  /** Its arguments are {@code leaky} or {@code mended}, the rounds, and {@code histogram}. */
  public static void main(String[] args) throws Exception {
    mended = args[0].equals("mended");
    System.out.println("ready");
    for (int round = 0; round < Integer.parseInt(args[1]); round++) {
      Sessions.login(round);
      Events.open();
      Audit.POOL.execute(Audit::note);
      Mail.post(round);
      Cache.use(round);
      decoy();
      // A service's pace: 1,500 rounds a second, and no catching up after a pause.
      if (round % 15 == 0) {
        Thread.sleep(10);
      }
    }
    if (args.length > 2) {
      System.out.println(histogram());
    }
    System.exit(0);
  }

  private static Object histogram() throws Exception {
    ObjectName commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
    Object[] arguments = {new String[0]};
    String[] signature = {String[].class.getName()};
    return ManagementFactory.getPlatformMBeanServer()
        .invoke(commands, "gcClassHistogram", arguments, signature);
  }
}
