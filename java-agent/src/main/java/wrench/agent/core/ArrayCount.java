package wrench.agent.core;

import wrench.agent.boot.WrenchProbe0Cell;

/** A log's entry for the arrays of one type from one line. */
public final class ArrayCount extends LogEntry {
  static final int BYTES = 160;

  public final ClassInfo type;

  /** The line alone, with no caller. Null if there was no memory to tell lines apart. */
  public final Stack line;

  public final WrenchProbe0Cell cell;

  /** How often its thread has come to the slow path for it. */
  int visits;

  /** Whether the fast path may add to it, and whether a {@link Ledger} knows that. */
  boolean isQuick;

  boolean inLedger;

  ArrayCount(ClassInfo type, Stack line, WrenchProbe0Cell cell) {
    super(cell.site);
    this.type = type;
    this.line = line;
    this.cell = cell;
  }

  /** One that only holds sums, which no probe adds to. */
  static ArrayCount sums(long site, ClassInfo type, Stack line) {
    return new ArrayCount(type, line, new WrenchProbe0Cell(-1, site, 0, 0, 1));
  }

  @Override
  void add(LogEntry same) {
    WrenchProbe0Cell other = ((ArrayCount) same).cell;
    cell.count += other.count;
    cell.bytes += other.bytes;
  }
}
