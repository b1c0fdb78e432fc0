package wrench.agent.features.sampling;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.core.Recording;
import wrench.agent.features.Pace;
import wrench.agent.hotspot.Carriers;
import wrench.agent.hotspot.VirtualThreads;

/** Samples the virtual threads that wait off their carriers, where no other sampler sees them. */
final class ParkedVirtualThreads {
  private static final int MOST_AT_ONCE = 64;

  private final Recording recording;
  private final SampleLog log;
  private final Pace pace = new Pace(0, 1);
  private long lookedAt;
  private long dueAt = System.nanoTime();

  ParkedVirtualThreads(Recording recording, SampleLog log) {
    this.recording = recording;
    this.log = log;
  }

  /** Returns the nanoseconds until it wants the next look. */
  long poll(long now) {
    if (now - dueAt >= 0) {
      pace.begin();
      look(recording.elapsedNanos());
      dueAt = System.nanoTime() + pace.end();
    }
    return dueAt - System.nanoTime();
  }

  private void look(long at) {
    VirtualThreads some = VirtualThreads.some(MOST_AT_ONCE);
    List<Sample> samples = new ArrayList<>();
    for (Thread thread : some.threads) {
      if (isParked(thread)) {
        Sample sample = StackTraces.sampleOf(recording, thread, thread.getStackTrace());
        sample.at = recording.startedAt + lookedAt;
        sample.seenAfter = System.nanoTime() - sample.at;
        sample.waitingNanos = (long) ((at - lookedAt) * some.weight());
        sample.weight = some.weight();
        if (isParked(thread)) {
          samples.add(sample);
        }
      }
    }
    lookedAt = at;
    if (!samples.isEmpty()) {
      log.add(samples);
    }
  }

  private static boolean isParked(Thread thread) {
    return thread.getState() != Thread.State.RUNNABLE && !Carriers.isMounted(thread);
  }
}
