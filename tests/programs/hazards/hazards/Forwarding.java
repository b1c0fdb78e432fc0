package hazards;

import java.util.function.Supplier;

/** Methods without a body of their own, and recursion. */
class Forwarding implements Runnable, Supplier<String> {
  interface Bodiless {
    void nothing();
  }

  static native void elsewhere();

  @Override
  public void run() {
    Supplier<?> throughBridge = this;
    throughBridge.get();
    Bodiless lambda = () -> {};
    lambda.nothing();
    even(4);
  }

  @Override
  public String get() {
    return "";
  }

  boolean even(int number) {
    return number == 0 || odd(number - 1);
  }

  boolean odd(int number) {
    return number != 0 && even(number - 1);
  }
}
