package com.example;

import java.util.*;
import java.util.concurrent.locks.*;

/** Locking that only looks dangerous, and one circle of three that is. */
public class Orders {
  static final class Circle {}

  static final class Left {
    static void lock(Object lock) {
      synchronized (lock) {}
    }
  }

  public static void main(String[] args) throws Exception {
    Object a = new Object(), b = new Object(), gate = new Object();
    alone(() -> {
      nest(a, b);
      nest(b, a);
    });

    Object c = new Object(), d = new Object();
    alone(() -> gated(gate, c, d));
    alone(() -> gated(gate, d, c));

    Lock e = new ReentrantLock(), f = new ReentrantLock();
    alone(() -> trying(e, f));
    alone(() -> trying(f, e));

    List<Integer> filledFirst = Collections.synchronizedList(new ArrayList<>());
    filledFirst.add(1);
    alone(() -> addIfAbsent(filledFirst, 2));
    alone(() -> addIfAbsent(filledFirst, 3));

    // A constant that one class keeps to itself, and a string that is no constant.
    Left.lock("mine");
    nest("mine", a);
    String made = new String("made");
    Left.lock(made);
    Stranger.lock(made);

    Circle x = new Circle(), y = new Circle(), z = new Circle();
    alone(() -> nest(x, y));
    alone(() -> nest(y, z));
    alone(() -> nest(z, x));

    Left.lock(7);
    Stranger.lock(7);
  }

  static void alone(Help.Job job) throws InterruptedException {
    Help.start("worker", job).join();
  }

  static void nest(Object outer, Object inner) {
    synchronized (outer) {
      synchronized (inner) {}
    }
  }

  static void gated(Object gate, Object outer, Object inner) {
    synchronized (gate) {
      nest(outer, inner);
    }
  }

  static void trying(Lock outer, Lock inner) {
    outer.lock();
    if (inner.tryLock()) {
      inner.unlock();
    }
    outer.unlock();
  }

  static synchronized void addIfAbsent(List<Integer> list, int item) {
    if (!list.contains(item)) {
      list.add(item);
    }
  }
}

final class Stranger {
  static void lock(Object lock) {
    synchronized (lock) {}
  }
}
