package wrench.agent.features.sampling;

import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.ThreadMeters;

/**
 * Samples the platform threads that wait or are in native code, whose stacks have no safepoint
 * bias, and running ones too while the flight recorder is not up.
 */
final class SafepointSampler {
  /** Looking takes, and stops the application for, at most one part in this many. */
  private static final int THRIFT = 50;

  private static final long LONGEST_PAUSE_NANOS = 500_000_000;

  private final Recording recording;
  private final SampleLog log;
  private Map<Long, Look> previous = new HashMap<>();
  private long lookedAt = System.nanoTime();
  private long dueAt = lookedAt;
  private long usualCost;

  private static final class Look {
    Thread thread;
    long cpuReading;

    /** Null unless the thread was found waiting. */
    Stack waitingAt;
  }

  SafepointSampler(Recording recording, SampleLog log) {
    this.recording = recording;
    this.log = log;
  }

  /** Returns the nanoseconds until it wants the next look. */
  long poll(long now, boolean runningToo) {
    if (now - dueAt >= 0) {
      look(now, runningToo);
      // The first looks load classes, and one dear look must not leave a hole in the samples.
      usualCost += (Math.min(System.nanoTime() - now, 2 * usualCost + 100_000) - usualCost) / 8;
      lookedAt = now;
      dueAt =
          now + Math.min(Math.max(THRIFT * usualCost, Periods.USUAL_NANOS), LONGEST_PAUSE_NANOS);
    }
    return dueAt - System.nanoTime();
  }

  private void look(long now, boolean runningToo) {
    List<Sample> samples = new ArrayList<>();
    List<Look> toWalk = new ArrayList<>();
    Map<Long, Look> current = new HashMap<>();
    for (Thread thread : PlatformThreads.all()) {
      if (AgentThread.isOwn(thread)) {
        continue;
      }
      long id = Fields.idOf(thread);
      Look look = new Look();
      look.thread = thread;
      look.cpuReading = ThreadMeters.cpuNanos(id);
      current.put(id, look);
      Look before = previous.get(id);
      if (before != null
          && before.waitingAt != null
          && look.cpuReading >= 0
          && look.cpuReading == before.cpuReading) {
        // It has not run, so it has been where it was all along.
        Sample sample = new Sample(id, thread.getName(), lookedAt);
        sample.stack = look.waitingAt = before.waitingAt;
        sample.waitingNanos = now - lookedAt;
        samples.add(sample);
      } else if (runningToo
          || thread.getState() != Thread.State.RUNNABLE
          || isInNative(id)
          || (before != null
              && look.cpuReading >= 0
              && 2 * (look.cpuReading - before.cpuReading) < now - lookedAt)) {
        // The last kind may be waiting inside the JVM, as for a collection that it asked for.
        toWalk.add(look);
      }
    }
    walk(toWalk, runningToo, samples);
    previous = current;
    log.add(samples);
  }

  /** All in one safepoint. */
  private void walk(List<Look> looks, boolean runningToo, List<Sample> samples) {
    long[] ids = new long[looks.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = Fields.idOf(looks.get(i).thread);
    }
    ThreadInfo[] infos =
        ThreadMeters.HAS_MANAGEMENT && ids.length > 0
            ? ThreadMeters.bean().getThreadInfo(ids, StackTraces.DEEPEST)
            : null;
    for (int i = 0; i < ids.length; i++) {
      Look look = looks.get(i);
      if (infos != null && infos[i] == null) {
        continue;
      }
      StackTraceElement[] frames =
          infos == null ? look.thread.getStackTrace() : infos[i].getStackTrace();
      Thread.State state = infos == null ? look.thread.getState() : infos[i].getThreadState();
      boolean inNative = frames.length > 0 && frames[0].isNativeMethod();
      // The JVM calls a thread runnable while it waits in native code, but its clock stands still.
      boolean waiting =
          state != Thread.State.RUNNABLE
              || (inNative && ThreadMeters.cpuNanos(ids[i]) == ThreadMeters.cpuNanos(ids[i]));
      if (waiting || runningToo) {
        Sample sample = StackTraces.sampleOf(recording, look.thread, frames);
        // A look that came late, as after a collection, says nothing about the time that it missed.
        long period = Math.max(dueAt - lookedAt, 0);
        sample.at -= waiting ? period : 0;
        sample.waitingNanos = waiting ? period : 0;
        sample.cpuNanos = waiting ? 0 : period;
        look.waitingAt = waiting ? sample.stack : null;
        samples.add(sample);
      }
    }
  }

  private static boolean isInNative(long id) {
    ThreadInfo info = ThreadMeters.HAS_MANAGEMENT ? ThreadMeters.bean().getThreadInfo(id) : null;
    return info != null && info.isInNative();
  }
}
