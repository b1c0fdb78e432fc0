package wrench.agent.tools.flight;

import java.time.Instant;
import jdk.jfr.consumer.RecordedEvent;

/** The recording's time, in intervals of whole seconds. Moments count from its start. */
final class Intervals {
  private static final long SECOND = 1_000_000_000;
  private static final int MOST = 600;

  final long epochNanos;
  final long duration;
  final int count;

  private final long length;

  /** Takes the part of a stretch of time that lies in one interval. */
  interface Part {
    void accept(int interval, long nanos);
  }

  Intervals(long epochNanos, long duration) {
    this.epochNanos = epochNanos;
    this.duration = duration;
    length = (duration / (MOST * SECOND) + 1) * SECOND;
    count = (int) Math.max((duration + length - 1) / length, 1);
  }

  long startOf(RecordedEvent event) {
    return moment(event.getStartTime());
  }

  long endOf(RecordedEvent event) {
    return moment(event.getEndTime());
  }

  int at(long moment) {
    return (int) Math.min(moment / length, count - 1);
  }

  long from(int interval) {
    return interval * length;
  }

  long to(int interval) {
    return Math.min(from(interval + 1), duration);
  }

  void divide(long from, long to, Part part) {
    for (int interval = at(from); interval < count && from(interval) < to; interval++) {
      part.accept(interval, Math.min(to, to(interval)) - Math.max(from, from(interval)));
    }
  }

  void write(TableWriter out) {
    out.table("intervals", "recording start_ns end_ns");
    for (int interval = 0; interval < count; interval++) {
      out.row(0, from(interval), to(interval));
    }
  }

  /** A wait may have begun before the recording did. */
  private long moment(Instant instant) {
    long nanos = instant.getEpochSecond() * SECOND + instant.getNano() - epochNanos;
    return Math.min(Math.max(nanos, 0), duration);
  }
}
