package wrench.agent.spark;

import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;

/**
 * The class for {@code spark.plugins}. Most cluster managers fetch a job's jars only after the
 * executor's JVM has started, which is too late for {@code -javaagent}.
 */
public final class WrenchPlugin implements SparkPlugin {
  static final String OPTIONS = "spark.wrench.options";
  static final String FOLDER = "spark.wrench.folder";

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverSide();
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorSide();
  }

  static void warn(String text) {
    System.err.println("wrench: warning: " + text);
  }
}
