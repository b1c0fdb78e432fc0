package wrench.agent.features.sampling;

import java.nio.charset.StandardCharsets;
import one.jfr.ClassRef;
import one.jfr.Dictionary;
import one.jfr.JfrReader;
import one.jfr.MethodRef;
import one.jfr.StackTrace;
import wrench.agent.core.FrameSource;
import wrench.agent.core.Recording;
import wrench.agent.core.SampledStack;
import wrench.agent.core.Stack;

/** Turns the stacks of one of async-profiler's batches into the recording's. */
final class AsyncProfilerStacks {
  /** The line of a frame that is C, C++ or the kernel's. */
  private static final int NATIVE_CODE = -3;

  private static final int FIRST_NATIVE_TYPE = 3;
  private static final int LAST_NATIVE_TYPE = 5;

  private final Recording recording;
  private final JfrReader reader;
  private final Dictionary<Read> stacks = new Dictionary<>();
  private final Dictionary<FrameSource> methods = new Dictionary<>();

  /** A stack, which is null if the sampler could not walk it or interrupted itself. */
  static final class Read {
    Stack stack;
    boolean virtual;
    boolean endsAtOldFrame;
    int frames;

    /** False for a stack of the JVM alone: one with no Java frame, or of its shutdown. */
    boolean isApplications = true;
  }

  AsyncProfilerStacks(Recording recording, JfrReader reader) {
    this.recording = recording;
    this.reader = reader;
  }

  Read of(int id) {
    Read read = id == 0 ? new Read() : stacks.get(id);
    if (read == null) {
      stacks.put(id, read = convert(reader.stackTraces.get(id)));
    }
    return read;
  }

  String className(long id) {
    return internalName(id).replace('/', '.');
  }

  private Read convert(StackTrace trace) {
    Read read = new Read();
    int depth = trace == null ? 0 : trace.methods.length;
    read.frames = depth;
    int firstJava = 0;
    boolean collecting = false;
    for (; firstJava < depth && !isJava(trace, firstJava); firstJava++) {
      FrameSource frame = sourceOf(trace, firstJava);
      if (frame.name.endsWith("::signalHandler")) {
        return read;
      }
      collecting |=
          frame.name.equals("SafepointSynchronize::block")
              || (firstJava > 0
                  && frame.name.contains("Heap::")
                  && sourceOf(trace, firstJava - 1).name.equals("VMThread::execute"));
    }
    // A walk that failed ends in a frame with no library, which names the failure.
    boolean failed =
        depth == 0
            || (!isJava(trace, depth - 1)
                && internalName(reader.methods.get(trace.methods[depth - 1]).cls).isEmpty());
    if (failed && firstJava == depth) {
      return read;
    }
    int end = depth;
    while (end > 0 && !isJava(trace, end - 1)) {
      end--;
    }
    SampledStack stack = new SampledStack(recording.stacks);
    if (collecting && end > 0) {
      stack.addMarker("[gc]");
    }
    for (int i = collecting ? firstJava : 0; i < end; i++) {
      int line = trace.locations[i] >>> 16;
      stack.addCaller(
          sourceOf(trace, i),
          !isJava(trace, i) ? NATIVE_CODE : line == 0 || line == 0xFFFF ? -1 : line);
    }
    stack.rootless = failed || depth >= AsyncProfilerSource.DEEPEST_STACK;
    read.stack = stack.asSample();
    read.endsAtOldFrame = failed && sourceOf(trace, depth - 1).name.equals("break_interpreted");
    read.virtual = stack.virtual;
    read.isApplications = end > 0 && !sourceOf(trace, end - 1).isShutdown();
    return read;
  }

  private static boolean isJava(StackTrace trace, int frame) {
    return trace.types[frame] < FIRST_NATIVE_TYPE || trace.types[frame] > LAST_NATIVE_TYPE;
  }

  private FrameSource sourceOf(StackTrace trace, int frame) {
    FrameSource source = methods.get(trace.methods[frame]);
    if (source == null) {
      MethodRef method = reader.methods.get(trace.methods[frame]);
      String owner = internalName(method.cls);
      String name = symbol(method.name);
      if (isJava(trace, frame)) {
        // Only a hidden class, such as a lambda's, has a dot in its internal name.
        boolean hidden = owner.isEmpty() || owner.indexOf('.') >= 0;
        String className = owner.replace('/', '.');
        source =
            new FrameSource(
                className,
                name,
                recording.methods.find(className, name, symbol(method.sig)),
                hidden);
      } else {
        source = new FrameSource(owner.isEmpty() ? "jvm" : owner, name, null, false);
      }
      methods.put(trace.methods[frame], source);
    }
    return source;
  }

  private String internalName(long classId) {
    ClassRef type = reader.classes.get(classId);
    return type == null ? "" : symbol(type.name);
  }

  private String symbol(long id) {
    byte[] bytes = reader.symbols.get(id);
    return bytes == null ? "" : new String(bytes, StandardCharsets.UTF_8);
  }
}
