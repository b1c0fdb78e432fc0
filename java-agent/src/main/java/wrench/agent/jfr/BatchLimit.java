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

  private final long allowedBytes = Runtime.getRuntime().maxMemory() / 8;
  private volatile double longestNanos = allowedBytes / MOST_HEAP_BYTES_PER_NANO;

  BatchLimit() {}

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
    if (bytes > 2 * allowedBytes) {
      throw new IOException("reading them could have filled the heap. Raise -Xmx.");
    }
    return file;
  }
}
