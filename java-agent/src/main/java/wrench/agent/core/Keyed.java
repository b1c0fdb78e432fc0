package wrench.agent.core;

/** An entry of a table that is searched by a 64-bit key. */
abstract class Keyed {
  final long key;

  Keyed(long key) {
    this.key = key;
  }

  static long pair(int high, int low) {
    return (long) high << 32 | (low & 0xFFFFFFFFL);
  }

  static long mix(long seed, long value) {
    long mixed = (seed ^ value) * 0x9E3779B97F4A7C15L;
    return mixed ^ (mixed >>> 32);
  }

  static long mix(long seed, String text) {
    long mixed = seed;
    for (int i = 0; i < text.length(); i++) {
      mixed = mix(mixed, text.charAt(i));
    }
    return mix(mixed, -1);
  }

  static int index(long key, int length) {
    return (int) ((key * 0x9E3779B97F4A7C15L) >>> 33) & (length - 1);
  }
}
