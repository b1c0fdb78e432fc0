package wrench.agent.spark;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerExecutorRemoved;
import wrench.agent.output.Renaming;

/** The driver's folder of profiles, and the executors that still owe it one. */
final class Inbox extends SparkListener {
  private static final long ANNOUNCEMENT_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final long UPLOAD_NANOS = TimeUnit.SECONDS.toNanos(20);

  private final File folder;
  private final String job = "spark-" + UUID.randomUUID().toString().substring(0, 8);
  private final Set<String> running = new HashSet<>();
  private final Set<String> announced = new HashSet<>();
  private final Set<String> withoutProfile = new TreeSet<>();
  private final Set<String> reported = new HashSet<>();

  Inbox(File folder) {
    this.folder = folder.getAbsoluteFile();
    this.folder.mkdirs();
    if (!this.folder.isDirectory() || !this.folder.canWrite()) {
      throw new IllegalStateException(
          "the driver cannot write to " + this.folder + ". Change " + WrenchPlugin.FOLDER + ".");
    }
  }

  File fileOf(String role) {
    return new File(folder, job + "-" + role.replaceAll("[^\\w-]", "_") + ".wrench");
  }

  synchronized void accept(Upload upload) {
    if (upload.failure != null) {
      warnOnce(upload.executor, "is not profiled", upload.failure);
      return;
    }
    File file = fileOf("executor-" + upload.executor);
    if (upload.profile != null) {
      try {
        File draft = new File(folder, "." + file.getName() + ".tmp");
        Files.write(draft.toPath(), upload.profile);
        Renaming.replace(draft, file);
      } catch (IOException failure) {
        warnOnce(upload.executor, "sent a profile that could not be saved", failure.toString());
      }
    }
    if (file.exists()) {
      withoutProfile.remove(upload.executor);
    } else {
      withoutProfile.add(upload.executor);
    }
    if (upload.last) {
      forget(upload.executor);
    } else {
      running.add(upload.executor);
    }
  }

  @Override
  public void onExecutorRemoved(SparkListenerExecutorRemoved event) {
    forget(event.executorId());
  }

  synchronized void expectLastUpload(String executor) {
    announced.add(executor);
  }

  /** Spark no longer tells of executors that die, so only those that have spoken get long. */
  synchronized void awaitLastUploads() {
    long start = System.nanoTime();
    try {
      while (!running.isEmpty()) {
        long patience =
            Collections.disjoint(running, announced) ? ANNOUNCEMENT_NANOS : UPLOAD_NANOS;
        long left = start + patience - System.nanoTime();
        if (left <= 0) {
          break;
        }
        TimeUnit.NANOSECONDS.timedWait(this, left);
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
    if (!withoutProfile.isEmpty()) {
      WrenchPlugin.warn(
          "no profile came from the executors " + withoutProfile + ", so totals lack their work.");
    }
  }

  private synchronized void forget(String executor) {
    running.remove(executor);
    notifyAll();
  }

  /** A thousand executors tend to fail for one reason. */
  private void warnOnce(String executor, String what, String why) {
    if (reported.add(why)) {
      WrenchPlugin.warn("executor " + executor + ", and maybe others, " + what + ": " + why);
    }
  }
}
