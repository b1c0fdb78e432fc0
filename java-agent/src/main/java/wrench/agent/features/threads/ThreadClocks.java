package wrench.agent.features.threads;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import wrench.agent.core.Recording;

/** Tells the recording how far each thread's clocks have run: the totals that samples divide. */
final class ThreadClocks {
  private final Recording recording;
  private final boolean wanted;
  private final Queue<Advance> unsaved = new ConcurrentLinkedQueue<>();

  private static final class Advance {
    long id;
    String name;
    long wall;
    long cpu;
    boolean last;
  }

  ThreadClocks(Recording recording, boolean wanted) {
    this.recording = recording;
    this.wanted = wanted;
  }

  /** Notes what is new up to {@code at}, which counts from the start of the recording. */
  void advance(WatchedThread thread, long at) {
    // A carrier's time is that of its virtual threads, which have no clocks of their own.
    if (!wanted || thread.own || thread.carrier) {
      return;
    }
    long cpu = thread.totals[ThreadReading.CPU];
    Advance advance = new Advance();
    advance.id = thread.id;
    advance.name = thread.name;
    advance.wall = Math.max(at - thread.startedAt - thread.reportedWall, 0);
    advance.cpu = cpu < 0 ? -1 : cpu - thread.reportedCpu;
    advance.last = thread.endedAt >= 0;
    unsaved.add(advance);
    thread.reportedWall += advance.wall;
    thread.reportedCpu = Math.max(cpu, 0);
  }

  /** The caller holds no monitor's lock. Unless it may wait, a busy recording is left for later. */
  void save(boolean mayWait) {
    if (mayWait) {
      recording.lock.lock();
    } else if (unsaved.isEmpty() || !recording.lock.tryLock()) {
      return;
    }
    try {
      for (Advance each = unsaved.poll(); each != null; each = unsaved.poll()) {
        recording.addClocks(each.id, each.name, each.wall, each.cpu, each.last);
      }
    } finally {
      recording.lock.unlock();
    }
  }
}
