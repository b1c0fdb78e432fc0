package wrench.agent.core;

import wrench.agent.boot.WrenchProbe0Cell;

/** The sizes of this JVM's arrays, found by measuring a few. */
final class ArrayLayout {
  /** HotSpot aligns objects to at most this many bytes. */
  private static final int WIDEST_ALIGNMENT = 256;

  private final int headerBytes;
  private final int alignment;
  private final int referenceBytes;

  ArrayLayout(Classes classes) {
    long empty = classes.sizeOf(new byte[0]);
    int spare = 0;
    while (spare < WIDEST_ALIGNMENT && classes.sizeOf(new byte[spare + 1]) == empty) {
      spare++;
    }
    headerBytes = (int) empty - spare;
    alignment = (int) (classes.sizeOf(new byte[spare + 1]) - empty);
    long references = classes.sizeOf(new Object[WIDEST_ALIGNMENT]) - classes.sizeOf(new Object[0]);
    referenceBytes = (int) references / WIDEST_ALIGNMENT;
  }

  /** For a class as the JVM names it, such as {@code [B}. */
  WrenchProbe0Cell cellFor(long thread, long site, String className) {
    return new WrenchProbe0Cell(
        thread, site, elementBytes(className.charAt(1)), headerBytes, alignment);
  }

  private int elementBytes(char code) {
    switch (code) {
      case 'Z':
      case 'B':
        return 1;
      case 'C':
      case 'S':
        return 2;
      case 'F':
      case 'I':
        return 4;
      case 'D':
      case 'J':
        return 8;
      default:
        return referenceBytes;
    }
  }
}
