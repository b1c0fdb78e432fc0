package com.example.bookshop;

import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;

final class Till {
  private static final int BOOKS_PER_ORDER = 3;
  private static final int ORDERS_PER_SETTLEMENT = 200;

  private final Catalog catalog;
  private final Random customers;

  Till(Catalog catalog, int seed) {
    this.catalog = catalog;
    this.customers = new Random(seed);
  }

  long serve(int orders) throws InterruptedException {
    long cents = 0;
    for (int order = 1; order <= orders; order++) {
      cents += total(takeOrder());
      if (order % ORDERS_PER_SETTLEMENT == 0) {
        settleWithBank();
      }
    }
    return cents;
  }

  private List<OrderLine> takeOrder() {
    List<OrderLine> lines = new ArrayList<>();
    while (lines.size() < BOOKS_PER_ORDER) {
      // Now and then a customer asks for a book that the shop does not have.
      String code = Catalog.code(customers.nextInt(catalog.size() + 50));
      try {
        lines.add(new OrderLine(catalog.find(code), 1 + customers.nextInt(2)));
      } catch (NoSuchElementException notInStock) {
        continue;
      }
    }
    return lines;
  }

  private static long total(List<OrderLine> lines) {
    long cents = 0;
    for (OrderLine line : lines) {
      cents += line.cents();
    }
    return cents;
  }

  /** Takes wall time but no CPU. */
  private static void settleWithBank() throws InterruptedException {
    Thread.sleep(10);
  }
}
