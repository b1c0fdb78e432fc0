package wrench.agent.spark;

import java.io.File;
import java.util.Collections;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import wrench.agent.Premain;
import wrench.agent.config.Launchers;

/** Profiles the driver and collects the executors' profiles. It throws nothing into Spark. */
final class DriverSide implements DriverPlugin {
  /** The key under which executors learn the job's packages. Without it they record nothing. */
  static final String OWN_PACKAGES = "ownPackages";

  private volatile Inbox inbox;
  private Runnable ending;

  @Override
  public Map<String, String> init(SparkContext spark, PluginContext context) {
    SparkConf conf = context.conf();
    String options = conf.get(WrenchPlugin.OPTIONS, "");
    String ownPackages;
    try {
      inbox = new Inbox(new File(conf.get(WrenchPlugin.FOLDER, ".")));
      spark.addSparkListener(inbox);
      ownPackages = ownPackages(conf, "," + options + ",");
    } catch (RuntimeException | LinkageError failure) {
      WrenchPlugin.warn("this job is not profiled: " + Recorder.why(failure));
      return Collections.emptyMap();
    }
    try {
      ending = Recorder.start(options, ownPackages, inbox.fileOf("driver"), true);
    } catch (RuntimeException | LinkageError failure) {
      WrenchPlugin.warn("the driver is not profiled: " + Recorder.why(failure));
    }
    return Collections.singletonMap(OWN_PACKAGES, ownPackages);
  }

  @Override
  public Object receive(Object message) {
    if (message instanceof String) {
      inbox.expectLastUpload((String) message);
      return null;
    }
    inbox.accept(Upload.of(message));
    return Boolean.TRUE;
  }

  /** Spark has told the executors to stop by now, and still takes their messages. */
  @Override
  public void shutdown() {
    if (ending != null) {
      ending.run();
    }
    if (inbox != null) {
      inbox.awaitLastUploads();
    }
  }

  private static String ownPackages(SparkConf conf, String options) {
    if (options.contains(",include=") || options.contains(",mode=off,") || !Premain.isSupported()) {
      return "";
    }
    String jars = conf.get("spark.jars", "") + "," + conf.get("spark.repl.local.jars", "");
    String found = Launchers.ofSparkJob(jars, System.getProperty("sun.java.command", ""));
    if (found.isEmpty()) {
      WrenchPlugin.warn(
          "this job has no local jar of its own, so no method is profiled. Name the classes with"
              + " `include`; those of Spark SQL are 'org\\.apache\\.spark\\.sql\\..*'.");
    }
    return found;
  }
}
