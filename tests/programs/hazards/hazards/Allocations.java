package hazards;

/** Objects that run several constructors. Classes named Unwatched are excluded. */
class Allocations implements Runnable {
  static class Base {
    Base() {
      this(0);
    }

    Base(int size) {}
  }

  static class Derived extends Base {
    Derived() {
      this(true);
    }

    Derived(boolean fine) {
      this("");
      Refusal.unless(fine);
    }

    Derived(String name) {
      super();
    }
  }

  static class Unwatched extends Base {}

  static class UnwatchedChild extends Unwatched {}

  static class Grandchild extends Unwatched {}

  @Override
  public void run() {
    new Base();
    new Derived();
    Refusal.expect(() -> new Derived(false));
    new Unwatched();
    new UnwatchedChild();
    new Grandchild();
  }
}
