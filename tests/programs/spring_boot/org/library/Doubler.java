package org.library;

public class Doubler {
  public static int twice(int value) {
    return 2 * value;
  }
}
