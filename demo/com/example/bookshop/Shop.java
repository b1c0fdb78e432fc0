package com.example.bookshop;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** A bookshop whose two tills are slower than they should be. `wrench demo` profiles it. */
public final class Shop {
  private static final int TILLS = 2;
  private static final int ORDERS_PER_TILL = 2_000;

  private Shop() {}

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Catalog catalog = new Catalog(5_000);
    Till second = new Till(catalog, 1);
    FutureTask<Long> secondTakings = new FutureTask<>(() -> second.serve(ORDERS_PER_TILL));
    new Thread(secondTakings, "till-2").start();
    long cents = new Till(catalog, 0).serve(ORDERS_PER_TILL) + secondTakings.get();
    System.out.println("Served " + TILLS * ORDERS_PER_TILL + " orders worth " + cents / 100 + ".");
  }
}
