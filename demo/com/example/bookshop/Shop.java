package com.example.bookshop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;

/** A bookshop whose two tills are slower than they should be. `wrench demo` profiles it. */
public final class Shop {
  private static final int TILLS = 2;
  private static final int ORDERS_PER_TILL = 2_000;

  private Shop() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Catalog catalog = new Catalog(5_000);
    AtomicInteger opened = new AtomicInteger();
    ExecutorService pool =
        Executors.newFixedThreadPool(
            TILLS, work -> new Thread(work, "till-" + opened.incrementAndGet()));
    List<Future<Long>> takings = new ArrayList<>();
    for (int number = 0; number < TILLS; number++) {
      Till till = new Till(catalog, number);
      takings.add(pool.submit(() -> till.serve(ORDERS_PER_TILL)));
    }
    pool.shutdown();
    long cents = 0;
    for (Future<Long> each : takings) {
      cents += each.get();
    }
    System.out.println("Served " + TILLS * ORDERS_PER_TILL + " orders worth " + cents / 100 + ".");
  }
}
