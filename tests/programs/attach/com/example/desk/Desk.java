package com.example.desk;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;

/** A server that does what each line of its input says, and answers with one line. */
public final class Desk {
  private static final Semaphore RELEASED = new Semaphore(0);
  private static final Semaphore HOLDING = new Semaphore(0);
  private static final ExecutorService ASSISTANT = Executors.newSingleThreadExecutor(Desk::assistant);
  private static Thread holder;

  public static void main(String[] args) throws Exception {
    new Till(1).sell(0, "warm");
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    System.out.println("ready");
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.println(serve(line.split(" ")));
    }
  }

  private static Object serve(String[] words) throws Exception {
    switch (words[0]) {
      case "sell":
        long total = 0;
        for (int i = Integer.parseInt(words[1]); i > 0; i--) {
          total += new Till(2).sell(i, "pen");
        }
        return total;
      case "delegate":
        return ASSISTANT.submit(() -> serve(new String[] {"sell", words[1]})).get();
      case "late":
        return new Late().answer(7);
      case "hold":
        holder = new Thread(Desk::holdUntilReleased, "holder");
        holder.start();
        HOLDING.acquire();
        return "holding";
      case "release":
        RELEASED.release();
        holder.join();
        return "released";
      case "hold-briefly":
        RELEASED.release();
        holdUntilReleased();
        return HOLDING.drainPermits();
      case "reflect":
        return reflect(Till.class) + reflect(Late.class);
      case "agent-threads":
        return Thread.getAllStackTraces().keySet().stream()
            .map(Thread::getName)
            .filter(name -> name.startsWith("wrench"))
            .collect(Collectors.toList());
      case "deadlock":
        deadlock();
        return "deadlocked";
      case "gc":
        System.gc();
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
            .map(bean -> "" + bean.getCollectionCount())
            .collect(Collectors.joining(" "));
      case "exit":
        System.exit(Integer.parseInt(words[1]));
        return null;
      default:
        return String.join(" ", words);
    }
  }

  private static Thread assistant(Runnable work) {
    Thread thread = new Thread(work, "assistant");
    thread.setDaemon(true);
    return thread;
  }

  static void holdUntilReleased() {
    HOLDING.release();
    RELEASED.acquireUninterruptibly();
  }

  private static String reflect(Class<?> type) {
    List<Executable> members = new ArrayList<>(Arrays.asList(type.getDeclaredMethods()));
    members.addAll(Arrays.asList(type.getDeclaredConstructors()));
    List<String> described = new ArrayList<>();
    for (Executable member : members) {
      described.add(member.toGenericString() + Arrays.toString(member.getParameters()));
    }
    Collections.sort(described);
    return described + Arrays.toString(type.getDeclaredFields());
  }

  private static void deadlock() throws InterruptedException {
    Object[] locks = {new Object(), new Object()};
    CountDownLatch bothHoldOne = new CountDownLatch(2);
    for (int i = 0; i < 2; i++) {
      Object first = locks[i];
      Object second = locks[1 - i];
      Thread clerk = new Thread(() -> takeBoth(first, second, bothHoldOne), "[b]clerk-" + i);
      clerk.setDaemon(true);
      clerk.start();
    }
    bothHoldOne.await();
  }

  private static void takeBoth(Object first, Object second, CountDownLatch bothHoldOne) {
    synchronized (first) {
      bothHoldOne.countDown();
      while (bothHoldOne.getCount() > 0) {
        Thread.yield();
      }
      synchronized (second) {
        System.out.println("unreachable");
      }
    }
  }

  /** Loaded only when it is first asked for. */
  static final class Late {
    int answer(final int question) {
      return question * 6;
    }
  }
}
