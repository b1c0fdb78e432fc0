package wrench.agent.boot;

import java.lang.reflect.Array;
import wrench.agent.jdk.DontInline;
import wrench.agent.jdk.ForceInline;
import wrench.agent.jdk.Hidden;

/**
 * Counts arrays. A site is one number for a method, a line, an element type and a number of
 * dimensions. The cells of busy sites are found by their site and thread; the {@link #sink} has
 * all.
 */
public abstract class WrenchProbe0Arrays {
  public static final int METHOD_SHIFT = 44;
  public static final int LINE_SHIFT = 28;
  public static final int ELEMENT_SHIFT = 8;

  private static final int CELL_MASK = 8191;

  public static final WrenchProbe0Cell[] CELLS = new WrenchProbe0Cell[CELL_MASK + 1];

  public static WrenchProbe0Arrays sink;

  static {
    for (int i = 0; i < CELLS.length; i++) {
      CELLS[i] = WrenchProbe0Cell.NONE;
    }
  }

  protected WrenchProbe0Arrays() {}

  @ForceInline
  public static int placeOf(long thread, long site) {
    return (int) ((site * 0x9E3779B97F4A7C15L >>> 40) + thread) & CELL_MASK;
  }

  @Hidden
  @ForceInline
  static void count(long thread, long arrays, int length, long site, String element) {
    WrenchProbe0Cell cell = CELLS[placeOf(thread, site)];
    if (cell.owner == thread && cell.site == site) {
      cell.add(arrays, length);
    } else {
      countSlowly(arrays, length, site, element);
    }
  }

  /** One instruction makes all the arrays of a level alike, so the first stands for them. */
  @Hidden
  static void countLevels(long thread, Object outermost, int levels, long site, String element) {
    Object first = outermost;
    long arrays = 1;
    for (int level = 0; ; level++) {
      int length = Array.getLength(first);
      count(thread, arrays, length, site - level, element);
      if (level == levels - 1 || length == 0) {
        return;
      }
      arrays *= length;
      first = ((Object[]) first)[0];
    }
  }

  @Hidden
  @DontInline
  private static void countSlowly(long arrays, int length, long site, String element) {
    try {
      if (sink != null) {
        sink.onArrays(arrays, length, site, element);
      }
    } catch (StackOverflowError noRoom) {
      // Making an array never overflows the stack, so the application would not expect that.
    }
  }

  /** {@code element} is a descriptor, with dots in a class's name. */
  protected abstract void onArrays(long arrays, int length, long site, String element);
}
