package wrench.agent.boot;

import java.io.IOException;

/**
 * Loads async-profiler and passes it commands. Being in {@code java.base}, it needs no permission
 * for native code, whose lack JDK 24 and later would announce in the application's output. The
 * library binds its natives to the class that loads it, and expects all of these.
 */
public final class WrenchProbe0Sampler {
  public WrenchProbe0Sampler(String library) {
    System.load(library);
  }

  public native String execute0(String command) throws IOException;

  native byte[] execute1(String command);

  native void start0(String event, long interval, boolean reset);

  native void stop0();

  native long getSamples();

  native void filterThread0(Thread thread, boolean enable);
}
