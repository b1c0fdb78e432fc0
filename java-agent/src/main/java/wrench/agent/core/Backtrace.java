package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import wrench.agent.hotspot.Fields;

/**
 * Reads the numbers that HotSpot stores in a Throwable. That is several times cheaper than making
 * stack trace elements, which are then needed only for a place never seen before.
 */
final class Backtrace extends Throwable {
  private static final long serialVersionUID = 1;
  private static final long CHUNKS = offset("backtrace");
  private static final long DEPTH = offset("depth");
  private static final int METHODS = 0;
  private static final int POSITIONS = 1;
  private static final int CLASSES = 2;
  private static final int NAMES = 3;
  private static final OutOfMemoryError NO_ROOM = new OutOfMemoryError();

  /** False on a JVM that lays backtraces out otherwise, or that was told not to fill them in. */
  static final boolean READABLE = isReadable();

  /** The frames of the last {@link #capture}, outermost first. */
  long[] methodKeys = new long[0];

  long[] positionKeys = methodKeys;
  int depth;
  int chunks;

  /** Returns how many of the outermost frames are as they were in the capture before. */
  int capture() {
    fillInStackTrace();
    int before = depth;
    depth = 0;
    if (firstChunk() == null) {
      // The JVM keeps its own error to itself.
      throw NO_ROOM;
    }
    int frames = Fields.UNSAFE.getInt(this, DEPTH);
    if (frames > methodKeys.length) {
      long[] grown = new long[frames + 16];
      positionKeys = new long[grown.length];
      methodKeys = grown;
      before = 0;
    }
    int unchanged = Math.min(before, frames);
    int level = frames;
    chunks = 0;
    for (Object[] chunk = firstChunk(); level > 0; chunk = next(chunk), chunks++) {
      short[] methods = (short[]) chunk[METHODS];
      int[] positions = (int[]) chunk[POSITIONS];
      Object[] classes = (Object[]) chunk[CLASSES];
      long[] names = (long[]) chunk[NAMES];
      for (int i = 0; i < methods.length && level > 0; i++) {
        long method = Keyed.pair(System.identityHashCode(classes[i]), methods[i]);
        long methodKey = Keyed.mix(Keyed.mix(0, method), names[i]);
        long positionKey = Keyed.mix(methodKey, positions[i]);
        level--;
        if (positionKeys[level] != positionKey) {
          positionKeys[level] = positionKey;
          methodKeys[level] = methodKey;
          unchanged = Math.min(unchanged, level);
        }
      }
    }
    depth = frames;
    return unchanged;
  }

  Class<?> classAt(int level) {
    Object[] chunk = firstChunk();
    int index = depth - 1 - level;
    while (index >= ((Object[]) chunk[CLASSES]).length) {
      index -= ((Object[]) chunk[CLASSES]).length;
      chunk = next(chunk);
    }
    return (Class<?>) ((Object[]) chunk[CLASSES])[index];
  }

  /** Lets go of the classes on the stack. */
  void release() {
    Fields.set(this, CHUNKS, null);
  }

  /** What the JVM allocates for each chunk of a capture. */
  static long chunkBytes(Classes classes) {
    long bytes = 0;
    if (READABLE) {
      Object[] chunk = new Backtrace().firstChunk();
      bytes = classes.sizeOf(chunk);
      for (int part = METHODS; part <= NAMES; part++) {
        bytes += classes.sizeOf(chunk[part]);
      }
    }
    return bytes;
  }

  /** The current stack by public API alone. */
  static StackTraceElement[] portableStack() {
    List<StackTraceElement> elements = new ArrayList<>();
    StackWalker.getInstance(StackWalker.Option.SHOW_REFLECT_FRAMES)
        .forEach(
            new Consumer<StackWalker.StackFrame>() {
              @Override
              public void accept(StackWalker.StackFrame frame) {
                elements.add(frame.toStackTraceElement());
              }
            });
    return elements.toArray(new StackTraceElement[0]);
  }

  private Object[] firstChunk() {
    return (Object[]) Fields.get(this, CHUNKS);
  }

  /** The link's place in a chunk differs between JDKs. */
  private static Object[] next(Object[] chunk) {
    for (int i = NAMES + 1; i < chunk.length; i++) {
      if (chunk[i] instanceof Object[] && ((Object[]) chunk[i])[METHODS] instanceof short[]) {
        return (Object[]) chunk[i];
      }
    }
    return null;
  }

  private static long offset(String field) {
    try {
      return Fields.UNSAFE.objectFieldOffset(Throwable.class, field);
    } catch (InternalError noSuchField) {
      return -1;
    }
  }

  private static boolean isReadable() {
    try {
      return CHUNKS >= 0 && DEPTH >= 0 && agreesWithElements(40);
    } catch (RuntimeException | OutOfMemoryError otherLayout) {
      return false;
    }
  }

  private static boolean agreesWithElements(int deeper) {
    if (deeper > 0) {
      return agreesWithElements(deeper - 1);
    }
    Backtrace trace = new Backtrace();
    trace.capture();
    StackTraceElement[] elements = trace.getStackTrace();
    return elements.length == trace.depth
        && trace.depth > 40
        && trace.classAt(0).getName().equals(elements[trace.depth - 1].getClassName());
  }
}
