package com.shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class SmallCartTest {
  @Test
  void addsUp() {
    Cart cart = new Cart();
    for (int i = 0; i < 300; i++) {
      cart.add(1);
    }
    assertEquals(300, cart.total);
  }
}
