package wrench.agent.features.heap;

/** One count of the survivors, soon after a collection. Times are readings of the nano clock. */
final class Census {
  static final String COLLECTION = "collection";
  static final String EXIT = "exit";
  static final String OUT_OF_MEMORY = "out-of-memory";

  final long at;

  /** It counts the objects that were made before this. */
  final long judgedUpTo;

  final long heapBytes;

  /** Whether the old generation was collected too, so that none of its garbage is counted. */
  final boolean whole;

  final String occasion;

  /** Rises from 1. */
  int number;

  /** Where each site keeps its figures for it. */
  int column;

  /** False while samples that it should count are still to come. */
  boolean complete;

  Census(long at, long judgedUpTo, long heapBytes, boolean whole, String occasion) {
    this.at = at;
    this.judgedUpTo = judgedUpTo;
    this.heapBytes = heapBytes;
    this.whole = whole;
    this.occasion = occasion;
  }
}
