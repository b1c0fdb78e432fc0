package com.example.web;

import org.library.Doubler;

public class Service {
  public static void main(String[] args) {
    for (int request = 0; request < 5; request++) {
      System.out.println(handle(request));
    }
    System.out.println(Service.class.getClassLoader().getClass().getName());
  }

  static int handle(int request) {
    return Doubler.twice(request);
  }
}
