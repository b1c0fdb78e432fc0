package com.example;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

public class CartTest {
  @Test
  void adds() {
    Work.steps(Integer.getInteger("steps", 2));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void removes(int count) {
    Work.steps(count);
  }

  @org.junit.Test
  public void vintage() {
    Work.steps(5);
  }
}
