package hazards;

/** Runs out of stack and out of heap, again and again, and keeps its own count of the calls. */
public class Exhaustion {
  static int dives;
  static int links;
  static int steps;
  static Link chain;

  static class Link {
    final Link next = chain;
    final long[] load;

    Link(long[] load) {
      this.load = load;
    }
  }

  static void dive() {
    dives++;
    dive();
  }

  static void step() {
    steps++;
  }

  static void fill(int longs) {
    try {
      while (true) {
        step();
        chain = new Link(new long[longs]);
        links++;
      }
    } catch (OutOfMemoryError full) {
      step();
    }
  }

  static void firstCalledWhenFull() {}

  static void afterwards() {}

  public static void main(String[] arguments) throws InterruptedException {
    Thread diver = new Thread(null, () -> {
      for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
        try {
          dive();
        } catch (StackOverflowError full) {
          afterwards();
        }
      }
    }, "diver", 256 << 10);
    diver.start();
    diver.join();
    for (int round = 0; round < 2; round++) {
      fill(4096);
      fill(64);
      fill(0);
      firstCalledWhenFull();
      chain = null;
      afterwards();
    }
    System.out.println("dives: " + dives + "\nlinks: " + links + "\nsteps: " + steps);
  }
}
