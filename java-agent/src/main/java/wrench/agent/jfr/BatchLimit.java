package wrench.agent.jfr;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Keeps the flight recorder's batches small enough to read. The JDK's reader holds all of a batch's
 * stacks at once, in the application's heap.
 */
final class BatchLimit {
  private static final long HEAP_BYTES_PER_FILE_BYTE = 8;

  /** The densest samples, of several threads whose stacks are deep and all different. */
  private static final double MOST_HEAP_BYTES_PER_NANO = 0.012;

  private static final double SHORTEST_NANOS = 250e6;

  /** The recorder's memory holds a little more, and then drops the oldest events. */
  private static final long FILE_BYTES_IN_MEMORY = 8L << 20;

  private final long readableBytes = Runtime.getRuntime().maxMemory() / 4;
  private final long allowedBytes =
      Math.min(readableBytes, HEAP_BYTES_PER_FILE_BYTE * FILE_BYTES_IN_MEMORY) / 2;
  private volatile double longestNanos = allowedBytes / MOST_HEAP_BYTES_PER_NANO;

  BatchLimit() {}

  static boolean mayHaveOverflowed(Path file) throws IOException {
    return Files.size(file) > FILE_BYTES_IN_MEMORY;
  }

  boolean isReached(long batchNanos) {
    return batchNanos > longestNanos;
  }

  /** Learns from a finished batch, and returns its file unless that is too large to read. */
  Path admit(Path file, long batchNanos) throws IOException {
    long bytes = HEAP_BYTES_PER_FILE_BYTE * Math.max(Files.size(file), 1);
    double fits = (double) batchNanos * allowedBytes / bytes;
    // The recorder's fixed header makes a short batch seem dense.
    longestNanos =
        bytes > allowedBytes
            ? Math.max(fits, SHORTEST_NANOS)
            : Math.max(longestNanos, Math.min(fits, 2.0 * batchNanos));
    if (bytes > readableBytes) {
      throw new IOException("reading them could have filled the heap. Raise -Xmx.");
    }
    return file;
  }
}
