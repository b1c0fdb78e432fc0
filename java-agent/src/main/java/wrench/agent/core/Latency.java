package wrench.agent.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import wrench.agent.hotspot.AtomicCounter;

/** A method's histogram of wall times and its slowest calls, over all threads, without a lock. */
public final class Latency {
  static final int BYTES = 700;

  private static final int STEPS = 16;
  private static final int OCTAVES = 48;
  private static final int SLOWEST = 5;

  public final AtomicCounter timed = new AtomicCounter();

  private final AtomicReferenceArray<AtomicLongArray> octaves = new AtomicReferenceArray<>(OCTAVES);
  private final AtomicReference<SlowCall[]> slowest = new AtomicReference<>(new SlowCall[0]);

  Latency() {}

  /** The latency as it would be if these calls ended now. It may be null, and so may the result. */
  public static Latency with(Latency ended, List<SlowCall> running) {
    if (running.isEmpty()) {
      return ended;
    }
    Latency all = new Latency();
    if (ended != null) {
      List<Long> pairs = ended.buckets();
      for (int i = 0; i < pairs.size(); i += 2) {
        all.addToBucket(pairs.get(i).intValue(), pairs.get(i + 1));
      }
      all.timed.add(ended.timed.get());
      all.slowest.set(ended.slowest.get());
    }
    for (SlowCall call : running) {
      all.addToBucket(bucket(call.wallNanos), 1);
      all.timed.add(1);
      all.offer(call);
    }
    return all;
  }

  public static int bucket(long nanos) {
    if (nanos < STEPS) {
      return (int) nanos;
    }
    int octave = 60 - Long.numberOfLeadingZeros(nanos);
    return Math.min(octave * STEPS + (int) (nanos >> (octave - 1)) - STEPS, OCTAVES * STEPS - 1);
  }

  void add(long nanos, long calls, MemoryBudget budget) {
    if (addToBucket(bucket(nanos), calls)) {
      budget.charge(160);
    }
    timed.add(1);
  }

  /** Returns whether that took more memory. */
  private boolean addToBucket(int bucket, long calls) {
    boolean grew =
        octaves.get(bucket / STEPS) == null
            && octaves.compareAndSet(bucket / STEPS, null, new AtomicLongArray(STEPS));
    octaves.get(bucket / STEPS).addAndGet(bucket % STEPS, calls);
    return grew;
  }

  boolean isAmongSlowest(long nanos) {
    SlowCall[] calls = slowest.get();
    return calls.length < SLOWEST || nanos > calls[SLOWEST - 1].wallNanos;
  }

  void offer(SlowCall call) {
    while (isAmongSlowest(call.wallNanos)) {
      SlowCall[] before = slowest.get();
      SlowCall[] after = new SlowCall[Math.min(before.length + 1, SLOWEST)];
      int from = 0;
      boolean placed = false;
      for (int to = 0; to < after.length; to++) {
        boolean here =
            !placed && (from == before.length || call.wallNanos > before[from].wallNanos);
        after[to] = here ? call : before[from++];
        placed |= here;
      }
      if (slowest.compareAndSet(before, after)) {
        return;
      }
    }
  }

  /** Slowest first. */
  public List<SlowCall> slowest() {
    return Arrays.asList(slowest.get());
  }

  /** Pairs of a bucket and its calls. */
  public List<Long> buckets() {
    List<Long> pairs = new ArrayList<>();
    for (int octave = 0; octave < OCTAVES; octave++) {
      AtomicLongArray counts = octaves.get(octave);
      for (int step = 0; counts != null && step < STEPS; step++) {
        if (counts.get(step) > 0) {
          pairs.add((long) octave * STEPS + step);
          pairs.add(counts.get(step));
        }
      }
    }
    return pairs;
  }
}
