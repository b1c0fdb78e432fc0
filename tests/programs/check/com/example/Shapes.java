package com.example;

/** Has a native method and a bridge, which the agent skips. */
public class Shapes implements Comparable<Shapes> {
  public static void main(String[] args) {
    new Shapes().compareTo(null);
  }

  static native void draw();

  @Override
  public int compareTo(Shapes other) {
    return 0;
  }
}
