package com.shop;

public class Cart {
  int total;

  void add(int price) {
    total += price;
  }
}
