package com.example;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Many hot methods, as under a wide filter: one class in each of many loaders. */
public class Wide {
  private static final int COPIES = 60;
  private static final List<IntUnaryOperator> STEPS = new ArrayList<>();
  private static int asked;

  public static final class Step implements IntUnaryOperator {
    @Override
    public int applyAsInt(int number) {
      return 1 / (number % 1000);
    }
  }

  private static final class Loader extends ClassLoader {
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      asked += name.contains("Wrench") ? 0 : 1;
      isOwn(name);
      return super.loadClass(name, resolve);
    }

    IntUnaryOperator newStep() throws IOException, ReflectiveOperationException {
      try (InputStream in = Wide.class.getResourceAsStream("Wide$Step.class")) {
        byte[] bytes = in.readAllBytes();
        Class<?> copy = defineClass("com.example.Wide$Step", bytes, 0, bytes.length);
        return (IntUnaryOperator) copy.getConstructor().newInstance();
      }
    }
  }

  /** Hot, and called by a loader, which wrench too asks for a class. */
  static boolean isOwn(String name) {
    return name.startsWith("com.");
  }

  static void work(int rounds) {
    for (int round = 0; round < rounds; round++) {
      for (IntUnaryOperator step : STEPS) {
        try {
          step.applyAsInt(round);
        } catch (ArithmeticException oneInAThousand) {
          // Counted as thrown.
        }
      }
    }
  }

  static void inThreads(String name, int count, int rounds) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Thread thread = new Thread(() -> work(rounds), name + i);
      // The third shares its place in the agent's tables with the first.
      while (i == 2 && (thread.getId() - threads.get(0).getId()) % 4096 != 0) {
        thread = new Thread(() -> work(rounds), name + i);
      }
      threads.add(thread);
    }
    for (Thread thread : threads) {
      thread.start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  public static void main(String[] arguments) throws Exception {
    for (int i = 0; i < COPIES; i++) {
      STEPS.add(new Loader().newStep());
    }
    work(1_000_000);
    inThreads("worker-", 3, 100_000);
    inThreads("brief-", 2, 1);
    for (int i = 0; i < 5_000_000; i++) {
      asked++;
      isOwn("");
    }
    new Loader().newStep();
    System.out.println("asked " + asked);
  }
}
