package hazards;

/** Constructors that throw before, inside and after {@code super(...)}. */
class Constructors implements Runnable {
  static class Parent {
    Parent(int code) {
      Refusal.unless(code != 2);
    }

    Parent(Parent other) {}
  }

  static class Child extends Parent {
    Child(int code) {
      super(code * Refusal.unless(code != 1));
      Refusal.unless(code != 3);
    }
  }

  static class Wrapper extends Parent {
    Wrapper(boolean nested) {
      super(nested ? new Wrapper(false) : new Parent(0));
    }
  }

  @Override
  public void run() {
    for (int code = 0; code < 4; code++) {
      try {
        new Child(code);
      } catch (Refusal expected) {
        afterFailure();
      }
    }
    new Wrapper(true);
  }

  void afterFailure() {}
}
