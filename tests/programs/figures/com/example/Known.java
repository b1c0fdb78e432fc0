package com.example;

/** So few calls that the allowance pays for every one, on a slow and busy machine too. */
public class Known {
  static void sleeps() {
    Clock.sleep(100);
  }

  static void spins() {
    Clock.burn(100);
  }

  static void both() {
    sleeps();
    spins();
    Clock.burn(50);
  }

  static int recurse(int depth) {
    Clock.burn(10);
    return depth == 1 ? 1 : 1 + recurse(depth - 1);
  }

  static int fib(int n) {
    return n < 2 ? n : fib(n - 1) + fib(n - 2);
  }

  static void throwsOdd(int n) {
    if (n % 2 == 1) {
      throw new IllegalArgumentException();
    }
  }

  static void passesOn(int n) {
    throwsOdd(n);
  }

  static void catches(int n) {
    try {
      passesOn(n);
    } catch (IllegalArgumentException expected) {
      // The call still ran once, and did not throw.
    }
  }

  static void varies(int millis) {
    Clock.sleep(millis);
  }

  static class Base {
    final long id;

    Base(long id) {
      this.id = id;
    }
  }

  static class Derived extends Base {
    Derived() {
      this(1);
    }

    Derived(int n) {
      super(n);
    }
  }

  static class Item {}

  static class Callers {
    static void few() {
      for (int i = 0; i < 30; i++) {
        new Item();
      }
    }

    static void many() {
      for (int i = 0; i < 70; i++) {
        new Item();
      }
    }
  }

  public static void main(String[] arguments) {
    Clock.cpu();
    both();
    long start = System.nanoTime();
    recurse(10);
    Clock.print("recurse", System.nanoTime() - start);
    fib(8);
    for (int i = 0; i < 100; i++) {
      catches(i);
    }
    for (int i = 0; i < 20; i++) {
      varies(i == 7 ? 400 : 2);
    }
    for (int i = 0; i < 50; i++) {
      new Derived();
      new Base(i);
    }
    Callers.few();
    Callers.many();
  }
}
