package wrench.agent.jfr;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Method;
import java.nio.file.Path;
import jdk.jfr.consumer.RecordedEvent;
import wrench.agent.core.Recording;
import wrench.agent.hotspot.JdkInternals;

/**
 * Places one batch's events in the recording by the recorder's ticks. Their own instants follow the
 * wall clock, which may be set at any moment.
 */
final class JfrClock {
  private static final int TICKS_A_SECOND_IN_HEADER = 56;

  private final long ticks;
  private final long nanoTime;
  private double nanosATick;

  JfrClock(Recording recording) throws ReflectiveOperationException {
    Method now =
        JdkInternals.open(recording.classes.instrumentation, "jdk.jfr", "jdk.jfr.internal.JVM")
            .getMethod("counterTime");
    // The first call links the method, which would come between the two readings.
    now.invoke(null);
    ticks = (Long) now.invoke(null);
    nanoTime = System.nanoTime();
  }

  void readRate(Path batch) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(batch.toFile(), "r")) {
      if (file.length() < TICKS_A_SECOND_IN_HEADER + Long.BYTES) {
        throw new IOException("the flight recorder wrote nothing.");
      }
      file.seek(TICKS_A_SECOND_IN_HEADER);
      nanosATick = 1e9 / file.readLong();
    }
  }

  /** As {@link System#nanoTime} would have told it. */
  long startOf(RecordedEvent event) {
    return nanoTime + (long) ((event.getLong("startTime") - ticks) * nanosATick);
  }
}
