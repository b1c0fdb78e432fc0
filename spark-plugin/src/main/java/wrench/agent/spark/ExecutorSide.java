package wrench.agent.spark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;

/** Profiles an executor and sends its snapshots to the driver. It throws nothing into Spark. */
final class ExecutorSide implements ExecutorPlugin {
  private static final long SHORTEST_PAUSE_MILLIS = 1000;

  /** 100 kB a second from each executor, so that a large cluster does not flood its driver. */
  private static final long BYTES_TO_A_MILLISECOND = 100;

  private static final long PATIENCE_MILLIS = 20_000;

  private final CountDownLatch stopping = new CountDownLatch(1);
  private PluginContext context;
  private File file;
  private Runnable ending;
  private volatile Thread sender;
  private long sentVersion;

  @Override
  public void init(PluginContext context, Map<String, String> fromDriver) {
    String ownPackages = fromDriver.get(DriverSide.OWN_PACKAGES);
    // With a local master, the executor is the driver's own JVM.
    if (ownPackages == null || context.executorID().equals("driver")) {
      return;
    }
    this.context = context;
    try {
      file = new File(Files.createTempDirectory("wrench-").toFile(), "executor.wrench");
      String options = context.conf().get(WrenchPlugin.OPTIONS, "");
      ending = Recorder.start(options, ownPackages, file, false);
      // On SIGTERM the JVM does not wait for a shutdown of Spark's that is already under way.
      Runtime.getRuntime().addShutdownHook(new OwnThread(this::shutdown, "wrench-spark-exit"));
    } catch (IOException | RuntimeException | LinkageError failure) {
      send(null, true, Recorder.why(failure));
      removeFiles();
      return;
    }
    send(null, false, null);
    Thread thread = new OwnThread(this::sendUntilStopped, "wrench-spark");
    thread.setDaemon(true);
    thread.start();
    sender = thread;
  }

  @Override
  public void shutdown() {
    if (sender != null && stopping.getCount() > 0) {
      announceLastUpload();
    }
    stopping.countDown();
    try {
      if (sender != null) {
        sender.join(PATIENCE_MILLIS);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  /** The driver gives up early on an executor that does not, as one that was killed. */
  private void announceLastUpload() {
    try {
      context.send(context.executorID());
    } catch (IOException | RuntimeException driverIsGone) {
      // Nobody waits for the upload either.
    }
  }

  private void sendUntilStopped() {
    long pause = SHORTEST_PAUSE_MILLIS;
    try {
      while (!stopping.await(pause, TimeUnit.MILLISECONDS)) {
        long version = file.lastModified();
        if (version != sentVersion && send(read(), false, null)) {
          sentVersion = version;
        }
        pause = Math.max(SHORTEST_PAUSE_MILLIS, file.length() / BYTES_TO_A_MILLISECOND);
      }
      ending.run();
      send(read(), true, null);
      removeFiles();
    } catch (InterruptedException | RuntimeException | Error fault) {
      // Spark ends an executor over any thread's uncaught exception. The last snapshot stands.
    }
  }

  private byte[] read() {
    try {
      return Files.readAllBytes(file.toPath());
    } catch (IOException | OutOfMemoryError notNow) {
      return null;
    }
  }

  private boolean send(byte[] profile, boolean last, String failure) {
    try {
      context.ask(new Upload(context.executorID(), profile, last, failure).message());
      return profile != null;
    } catch (Exception | OutOfMemoryError unheard) {
      return false;
    }
  }

  /** The agent tells its own threads by their class. */
  private static final class OwnThread extends Thread {
    OwnThread(Runnable task, String name) {
      super(task, name);
    }
  }

  private void removeFiles() {
    if (file != null) {
      file.delete();
      file.getParentFile().delete();
    }
  }
}
