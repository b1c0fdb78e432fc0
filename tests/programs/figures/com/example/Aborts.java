package com.example;

import java.util.ArrayList;

/** A constructor leaves through its superclass's, and then its caller sleeps and loads a class. */
public class Aborts {
  static class Sized extends ArrayList<String> {
    Sized(int size) {
      super(size);
    }
  }

  static class Later {}

  public static void main(String[] arguments) {
    Clock.cpu();
    try {
      new Sized(-1);
    } catch (IllegalArgumentException expected) {
      Clock.sleep(800);
    }
    new Later();
  }
}
