package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;

/** Builds a stack from a sampler's frames, which come innermost first. */
public final class SampledStack {
  /** Whether the sampler lost the outermost frames. */
  public boolean rootless;

  /** Whether it is a virtual thread's, seen on its carrier. */
  public boolean virtual;

  private final Stacks stacks;
  private final List<Frame> frames = new ArrayList<>();
  private boolean inAgent;
  private boolean nextIsProbed;
  private boolean complete;

  public SampledStack(Stacks stacks) {
    this.stacks = stacks;
  }

  public void addMarker(String name) {
    frames.add(stacks.marker(name));
  }

  public void addCaller(FrameSource method, int line) {
    if (complete) {
      return;
    }
    switch (method.role) {
      case AGENT:
      case CALL_PROBE:
        frames.clear();
        inAgent = true;
        nextIsProbed = method.role == FrameSource.Role.CALL_PROBE;
        break;
      case CONTINUATION:
        virtual = true;
        complete = true;
        break;
      case SHUTDOWN:
        // The wait for shutdown hooks is not the time of whoever called exit.
        frames.add(method.frameAt(line, stacks));
        complete = true;
        break;
      case SHOWN:
        // The clocks give a call's probes to its caller, and so do samples.
        if (!nextIsProbed) {
          frames.add(method.frameAt(line, stacks));
        }
        nextIsProbed = false;
        break;
      default:
        break;
    }
  }

  /** With wrench's own frames as one marker. */
  public Stack asSample() {
    if (inAgent) {
      frames.add(0, stacks.marker("[wrench]"));
      inAgent = false;
    }
    if (frames.isEmpty()) {
      addMarker("[outside]");
    }
    return stacks.ofSample(frames, rootless && !complete);
  }

  /** Without wrench's own frames and what they called. */
  public Stack asTrace() {
    return stacks.of(frames, rootless && !complete);
  }
}
