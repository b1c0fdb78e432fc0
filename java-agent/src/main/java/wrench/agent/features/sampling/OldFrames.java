package wrench.agent.features.sampling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import wrench.agent.core.Recording;
import wrench.agent.core.Stack;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;

/**
 * Completes the samples of threads whose outer loop was running when its class was rewritten, as a
 * pool's is. async-profiler stops at such a frame. The JVM's own stack trace has it, once and for
 * all.
 */
final class OldFrames {
  /** Each may stop the JVM for a moment. */
  private static final int MOST_LOOKS_AT_ONCE = 32;

  private final Recording recording;
  private final Map<Long, Stack> bases = new HashMap<>();

  OldFrames(Recording recording) {
    this.recording = recording;
  }

  void complete(List<Sample> samples) {
    Map<Long, List<Sample>> cut = new HashMap<>();
    Set<Long> unknown = new HashSet<>();
    for (Sample sample : samples) {
      if (sample.endsAtOldFrame && !sample.onCarrier) {
        cut.putIfAbsent(sample.threadId, new ArrayList<>());
        cut.get(sample.threadId).add(sample);
        // Until a thread has run included code, it may be idle in an old frame that it will leave.
        if (!bases.containsKey(sample.threadId) && sample.stack.innermostMethod() != null) {
          unknown.add(sample.threadId);
        }
      }
    }
    if (!unknown.isEmpty()) {
      learn(unknown, cut);
    }
    for (Map.Entry<Long, List<Sample>> thread : cut.entrySet()) {
      Stack base = bases.get(thread.getKey());
      for (int i = 0; base != null && i < thread.getValue().size(); i++) {
        Sample sample = thread.getValue().get(i);
        sample.stack = recording.stacks.rootedIn(base, sample.stack);
      }
    }
  }

  private void learn(Set<Long> unknown, Map<Long, List<Sample>> cut) {
    int looks = 0;
    for (Thread thread : PlatformThreads.all()) {
      long id = Fields.idOf(thread);
      if (unknown.contains(id) && looks++ < MOST_LOOKS_AT_ONCE) {
        Stack now = StackTraces.sampleOf(recording, thread, thread.getStackTrace()).stack;
        Stack base = callersOfAny(now, cut.get(id));
        if (base != null) {
          // An included frame there may be a call that will end, so such a thread is left as it is.
          bases.put(id, base.innermostMethod() == null ? base : null);
        }
      }
    }
  }

  /** The shortest start of the stack that calls the outermost known frame of a sample, or null. */
  private static Stack callersOfAny(Stack now, List<Sample> samples) {
    Set<Stack> outermost = new HashSet<>();
    for (Sample sample : samples) {
      Stack level = sample.stack;
      while (level.parent != null && level.parent.parent != null) {
        level = level.parent;
      }
      outermost.add(level);
    }
    Stack base = null;
    for (Stack level = now; level != null; level = level.parent) {
      for (Stack known : outermost) {
        boolean same =
            known.frame.name.equals(level.frame.name)
                && known.frame.className.equals(level.frame.className);
        base = same ? level.parent : base;
      }
    }
    return base;
  }
}
