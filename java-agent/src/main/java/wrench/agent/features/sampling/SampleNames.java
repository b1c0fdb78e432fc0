package wrench.agent.features.sampling;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import wrench.agent.core.Recording;
import wrench.agent.features.SampledObject;
import wrench.agent.features.SampledObjects;

/** Matches the objects that are followed with the allocation samples of one batch. */
final class SampleNames {
  private final Map<Long, TreeMap<Long, Sample>> byTraceAndTime = new HashMap<>();

  SampleNames() {}

  void add(int nativeThread, int stackNumber, Sample sample) {
    long trace = (long) nativeThread << 32 | (stackNumber & 0xFFFFFFFFL);
    TreeMap<Long, Sample> byTime = byTraceAndTime.get(trace);
    if (byTime == null) {
      byTraceAndTime.put(trace, byTime = new TreeMap<>());
    }
    byTime.put(sample.at, sample);
  }

  /** The library makes an object's handle just after its sample, on the same thread. */
  void giveTo(SampledObjects objects, Recording recording, long from, long until) {
    synchronized (objects) {
      for (SampledObject object : objects.unnamedBefore(until)) {
        TreeMap<Long, Sample> byTime = byTraceAndTime.get(object.trace);
        Map.Entry<Long, Sample> found = byTime == null ? null : byTime.floorEntry(object.madeAt);
        Sample sample = found == null ? null : found.getValue();
        if (sample != null && sample.stack != null && !sample.stack.frame.name.equals("[wrench]")) {
          object.type = sample.allocated;
          object.stack = sample.stack;
        } else if (sample == null
            && object.madeAt - from < 0
            && object.madeAt - recording.startedAt > 0) {
          // Its batch was lost, but its bytes are in the heap all the same.
          object.type = recording.classes.named("(unknown class)");
          object.stack = recording.stacks.overflow(null);
        }
        object.named = true;
      }
      objects.namedUntil = until;
    }
  }
}
