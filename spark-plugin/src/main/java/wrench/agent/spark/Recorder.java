package wrench.agent.spark;

import java.io.File;
import java.io.UnsupportedEncodingException;
import java.net.URLEncoder;
import wrench.agent.Embedder;
import wrench.agent.Premain;
import wrench.agent.config.Launchers;

/** Starts the agent in one of Spark's JVMs. */
final class Recorder {
  private Recorder() {}

  /**
   * Returns what ends the recording.
   *
   * @param ownPackages what to include if the options name nothing
   * @param restore whether the JVM may outlive the job, and so needs its classes back
   * @throws IllegalStateException with a message for the user
   */
  static Runnable start(String options, String ownPackages, File output, boolean restore) {
    if (!Premain.isSupported()) {
      throw new IllegalStateException(Premain.whyUnsupported());
    }
    try {
      String path = URLEncoder.encode(output.getPath(), "UTF-8").replace("+", "%20");
      System.setProperty(Launchers.HANDED_DOWN, ownPackages);
      return Embedder.start(options + ",output=" + path, restore);
    } catch (UnsupportedEncodingException impossible) {
      throw new IllegalStateException(impossible);
    } finally {
      System.clearProperty(Launchers.HANDED_DOWN);
    }
  }

  static String why(Throwable failure) {
    return failure instanceof IllegalStateException ? failure.getMessage() : failure.toString();
  }
}
