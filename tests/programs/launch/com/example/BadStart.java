package com.example;

/** Fails in its static initialiser. */
public class BadStart {
  static final int VALUE = Integer.parseInt("none");

  public static void main(String[] args) {}

  public static class WithoutMain {}
}
