package wrench.agent.output;

import java.util.List;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.Recording;
import wrench.agent.core.ThreadSnapshot;

/** Hands the tables of totals to the recording's intervals, and to a profile if one is written. */
public final class TotalsReading implements Tables {
  private final Recording recording;
  private final List<ThreadSnapshot> threads;
  private final Tables profile;
  private ChangeTable current;

  private TotalsReading(Recording recording, List<ThreadSnapshot> threads, Tables profile) {
    this.recording = recording;
    this.threads = threads;
    this.profile = profile;
  }

  /** Ends the open interval. */
  public static void closeInterval(Recording recording, List<? extends TableSource> sources) {
    recording.lock.lock();
    try {
      if (!recording.isStopped() && !recording.intervals.isGivenUp()) {
        new TotalsReading(recording, recording.snapshot(), null).read(sources);
      }
    } finally {
      recording.lock.unlock();
    }
  }

  /** The caller holds the lock. */
  static void write(Recording recording, List<? extends TableSource> sources, Tables profile) {
    if (recording.intervals.list().isEmpty()) {
      for (TableSource source : sources) {
        source.writeTotals(profile);
      }
    } else {
      new TotalsReading(recording, profile.threads(), profile).read(sources);
    }
  }

  private void read(List<? extends TableSource> sources) {
    long at = recording.elapsedNanos();
    boolean whole = false;
    try {
      recording.intervals.beginReading();
      for (TableSource source : sources) {
        source.writeTotals(this);
      }
      recording.intervals.endReading(at, profile == null);
      whole = true;
    } finally {
      if (!whole) {
        recording.intervals.giveUp();
      }
    }
  }

  @Override
  public List<ThreadSnapshot> threads() {
    return threads;
  }

  @Override
  public void totals(ChangeTable table) {
    current = table;
    if (profile != null) {
      profile.totals(table);
    }
  }

  @Override
  public void row(Object... values) {
    if (profile != null) {
      profile.row(values);
    }
    recording.intervals.read(current, values);
  }

  @Override
  public void table(String name, String... columns) {
    throw new IllegalStateException(name + " is no table of totals");
  }

  @Override
  public void describe(String key, Object value) {
    throw new IllegalStateException(key + " is no table of totals");
  }
}
