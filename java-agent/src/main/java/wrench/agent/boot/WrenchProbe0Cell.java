package wrench.agent.boot;

import wrench.agent.jdk.ForceInline;

/** The arrays of one type that one thread made at one line. Only that thread adds to it. */
public final class WrenchProbe0Cell {
  public static final WrenchProbe0Cell NONE = new WrenchProbe0Cell(-1, 0, 0, 0, 1);

  public final long owner;
  public final long site;
  public long count;
  public long bytes;

  private final int elementBytes;
  private final int rounding;
  private final long mask;

  // These keep another thread's cell off this one's cache line.
  long pad0;
  long pad1;
  long pad2;
  long pad3;

  public WrenchProbe0Cell(long owner, long site, int elementBytes, int headerBytes, int alignment) {
    this.owner = owner;
    this.site = site;
    this.elementBytes = elementBytes;
    rounding = headerBytes + alignment - 1;
    mask = -alignment;
  }

  /** Returns the bytes of these arrays. */
  @ForceInline
  public long add(long arrays, int length) {
    long more = arrays * (((long) length * elementBytes + rounding) & mask);
    count += arrays;
    bytes += more;
    return more;
  }
}
