package wrench.agent.features.sampling;

import wrench.agent.core.FrameSource;
import wrench.agent.core.Recording;
import wrench.agent.core.SampledStack;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.ThreadMeters;

/** Samples from the JDK's own stack traces. */
final class StackTraces {
  /** HotSpot's default for the frames of a stack trace. */
  static final int DEEPEST = 1024;

  private StackTraces() {}

  static Sample sampleOf(Recording recording, Thread thread, StackTraceElement[] frames) {
    SampledStack stack = new SampledStack(recording.stacks);
    for (StackTraceElement frame : frames) {
      stack.addCaller(FrameSource.of(frame, recording.methods), frame.getLineNumber());
    }
    stack.rootless = frames.length >= DEEPEST;
    Sample sample =
        new Sample(Fields.idOf(thread), ThreadSnapshot.nameOf(thread), System.nanoTime());
    sample.virtual = ThreadMeters.isVirtual(thread);
    sample.stack = stack.asSample();
    return sample;
  }
}
