package com.example.desk;

final class Till {
  private final int price;

  Till(int price) {
    this.price = price;
  }

  long sell(final int quantity, String item) {
    return tax(quantity * (long) price) + item.length();
  }

  private static long tax(long amount) {
    return amount + amount / 5;
  }
}
