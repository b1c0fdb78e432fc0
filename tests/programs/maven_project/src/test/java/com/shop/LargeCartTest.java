package com.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LargeCartTest {
  @Test
  void addsUp() {
    Cart cart = new Cart();
    for (int i = 0; i < 4000; i++) {
      cart.add(1);
    }
    assertEquals(4000, cart.total);
  }
}
