package wrench.agent.core;

import java.util.Arrays;
import wrench.agent.boot.WrenchProbe0;

/** The timed calls that are open on one thread. */
final class CallTimer {
  private static final Call ENDED = new Call(null, 0);

  final Stopwatch watch;

  Call[] calls = new Call[4];
  int depth;
  long suspendedAt;

  /** What this thread's stack walks made the JVM allocate. */
  long allocatedBytes;

  private final ThreadState thread;
  private final Recording recording;
  private final ThreadLog log;
  private final Walker walker;
  private long chargedBytes;

  CallTimer(ThreadState thread) {
    this.thread = thread;
    this.recording = thread.recording;
    this.log = thread.log;
    this.watch = new Stopwatch(thread);
    this.walker = new Walker(recording);
  }

  /** Starts timing a call that was counted. Returns null if there is no room to. */
  Call enter(MethodCounts tally, long weight, long now) {
    if (depth > 0) {
      watch.pause(now);
    } else {
      watch.skipUntimedCalls();
    }
    watch.readCpuEarly(now);
    Site site = log.site(walk(tally.method), MemoryBudget.THREADS);
    closeAbortedConstructors();
    commitStretch();
    Call call = site == null ? null : open(tally, site, weight, now);

    if (weight > 0) {
      // After a long gap the exit probe is out of the caches, and fetching it would count.
      WrenchProbe0.exit(ENDED);
    }
    watch.resume(now);
    recording.policy.charge(tally.timing, watch.probeCpu);
    // The entry's probe ran before the call, so it is the caller's.
    int caller = (call == null ? depth : call.depth) - 1;
    if (caller >= 0) {
      calls[caller].site.addProbe(watch.probeWall, watch.probeCpu);
    }
    if (call != null) {
      call.enteredAt = watch.resumedAt;
      call.wallAtEntry = watch.wall;
      call.cpuAtEntry = watch.cpu;
    }
    return call;
  }

  /** Ends a call at its exit. {@link #resumeAfter} must follow. */
  void exit(Call call, long now, boolean thrown) {
    watch.pause(now);
    // Calls above it left without a probe: super(...) threw, or the stack was full.
    while (depth > call.depth + 1) {
      close(top(), watch.resumedAt, true);
    }
    commitStretch();
    close(call, now, thrown);
  }

  void resumeAfter(Call ended, long exitedAt) {
    watch.resume(exitedAt);
    recording.policy.charge(ended.tally.timing, watch.probeCpu);
    if (depth > 0) {
      top().site.addProbe(watch.probeWall, watch.probeCpu);
    }
  }

  void suspend() {
    suspendedAt = System.nanoTime();
    if (depth > 0) {
      watch.pause(suspendedAt);
      if (top().tally.method.mayAbort) {
        walk(null);
        closeAbortedConstructors();
      }
      commitStretch();
    }
  }

  void resume(long pausedAt) {
    if (depth > 0) {
      watch.resume(pausedAt);
      top().site.addProbe(watch.probeWall, watch.probeCpu);
    }
  }

  /** For a thread that has ended. */
  void closeAll() {
    while (depth > 0) {
      close(top(), watch.resumedAt, true);
    }
  }

  Stack walk(MethodInfo entered) {
    Stack origin = thread.serving == null ? null : thread.serving.origin();
    Stack stack = walker.walk(entered, depth == 0 ? null : top().site.stack, origin);
    allocatedBytes += walker.allocatedBytes();
    long held = 200 + walker.heldBytes() + (long) Call.BYTES * calls.length;
    if (held > chargedBytes) {
      log.charge(held - chargedBytes);
      chargedBytes = held;
    }
    return stack;
  }

  long heldBytes() {
    return chargedBytes;
  }

  Call top() {
    return calls[depth - 1];
  }

  /** After a walk, and before the stretch goes to the call on top. */
  private void closeAbortedConstructors() {
    while (depth > 0 && top().tally.method.mayAbort && walker.showsEnded(top())) {
      close(top(), watch.resumedAt, true);
    }
  }

  private void commitStretch() {
    if (depth > 0) {
      top().site.addStretch(watch.last);

      watch.commit();
    }
  }

  private Call open(MethodCounts tally, Site site, long weight, long now) {
    if (depth == calls.length) {
      calls = Arrays.copyOf(calls, 2 * depth);
    }
    if (calls[depth] == null) {
      calls[depth] = new Call(thread, depth);
    }
    thread.touch(site);
    // No call and no allocation from here on, so a full stack or heap cannot leave it half done.
    Call call = calls[depth];
    call.tally = tally;
    call.weight = weight;
    call.enteredAt = now;
    call.wallAtEntry = watch.wall;
    call.cpuAtEntry = watch.cpu;

    call.level = walker.level;
    call.methodKey = walker.methodKey;
    call.delegatedInstance = null;
    call.outermostOfMethod = weight == 0 && tally.openCalls++ == 0;
    call.outermostOfSite = weight == 0 && site.openCalls++ == 0;
    if (weight == 0) {
      tally.measured++;
      site.measured++;
    } else {
      site.walks++;
      site.weight += weight;
    }
    call.site = site;
    depth++;
    return call;
  }

  private void close(Call call, long now, boolean thrown) {
    MethodCounts tally = call.tally;
    Site site = call.site;
    long wall = watch.wall - call.wallAtEntry;
    long cpu = watch.cpu - call.cpuAtEntry;
    call.site = null;
    depth = call.depth;
    if (call.weight == 0) {
      tally.openCalls--;
      site.openCalls--;
    }
    if (call.outermostOfMethod) {
      tally.wallNanos += wall;
      tally.cpuNanos += cpu;
      tally.timing.ranNanos += wall;
    }
    if (call.outermostOfSite) {
      site.wallNanos += wall;
      site.cpuNanos += cpu;
    }

    Latency latency = recording.latency(tally.timing);
    if (latency != null) {
      latency.add(wall, Math.max(call.weight, 1), recording.budget);
      if (latency.isAmongSlowest(wall)) {
        long known = log.hasCpu ? cpu : -1;
        SlowCall slow = new SlowCall(log, site.stack, call.enteredAt, now, wall, known, thrown);
        slow.request = thread.serving == null ? null : thread.serving.request();
        latency.offer(slow);
      }
    }
  }
}
