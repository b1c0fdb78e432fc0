package wrench.agent.rewrite;

/**
 * A Bloom filter of the classes that the transformer has dealt with. It holds none of them, and
 * stays the same size however many the application generates.
 */
final class SeenClasses {
  static final int BYTES = 128 * 1024;

  private static final int BITS_A_CLASS = 3;
  private static final int INDEX_BITS = 20;

  private final long[] words = new long[BYTES / Long.BYTES];

  synchronized void add(String name, ClassLoader loader) {
    for (int i = 0; i < BITS_A_CLASS; i++) {
      int bit = bit(name, loader, i);
      words[bit / Long.SIZE] |= 1L << bit;
    }
  }

  synchronized boolean has(String name, ClassLoader loader) {
    for (int i = 0; i < BITS_A_CLASS; i++) {
      int bit = bit(name, loader, i);
      if ((words[bit / Long.SIZE] & 1L << bit) == 0) {
        return false;
      }
    }
    return true;
  }

  private static int bit(String name, ClassLoader loader, int which) {
    long hash = (31L * name.hashCode() + System.identityHashCode(loader)) * 0x9E3779B97F4A7C15L;
    return (int) (hash >>> (4 + INDEX_BITS * which)) & ((1 << INDEX_BITS) - 1);
  }
}
