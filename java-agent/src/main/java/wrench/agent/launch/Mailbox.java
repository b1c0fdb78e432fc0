package wrench.agent.launch;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import wrench.agent.output.Json;
import wrench.agent.output.Renaming;
import wrench.agent.rewrite.LoadedClasses;

/**
 * The private folder through which wrench and the agent talk. Files cross the borders of containers
 * and open no port. Requests and replies appear whole, by renaming.
 */
final class Mailbox implements LoadedClasses.Progress {
  private static final String FILES =
      "owner unsent request taken draft reply progress failure profile.wrench ended.wrench";

  final File folder;

  /** wrench's process id, "self", or null if it is not known. */
  final String owner;

  private final File request;

  Mailbox(File folder, String owner) {
    this.folder = folder;
    this.owner = owner;
    request = new File(folder, "request");
  }

  /** A waiting request as its number, verb and argument, or null. */
  String[] take() throws IOException {
    if (!request.exists()) {
      return null;
    }
    File taken = new File(folder, "taken");
    move(request, taken);
    try (InputStream in = new FileInputStream(taken)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n", 3);
    }
  }

  void reply(Map<String, Object> message) throws IOException {
    File draft = new File(folder, "draft");
    try (OutputStream out = new FileOutputStream(draft)) {
      Json json = new Json(out);
      json.value(message);
      json.flush();
    } catch (UncheckedIOException failure) {
      throw failure.getCause();
    }
    move(draft, new File(folder, "reply"));
  }

  @Override
  public void reached(boolean rewriting, int done, int total) {
    try (OutputStream out = new FileOutputStream(new File(folder, "progress"), true)) {
      String line = "[" + rewriting + "," + done + "," + total + "]\n";
      out.write(line.getBytes(StandardCharsets.US_ASCII));
    } catch (IOException unheard) {
      // The work matters more than the news of it.
    }
  }

  /** The last word: why the agent will take no request. */
  void fail(String reason) {
    try (OutputStream out = new FileOutputStream(new File(folder, "failure"))) {
      out.write(reason.getBytes(StandardCharsets.UTF_8));
    } catch (IOException unheard) {
      // wrench reports that no answer came.
    }
  }

  /** wrench locks a file for as long as it listens, and the system frees that however it ends. */
  synchronized boolean isAbandoned() {
    File lock = new File(folder, "owner");
    // A JVM that wrench launched ends with it, and a channel would start the JDK's network code.
    if (owner == null || "self".equals(owner)) {
      return !lock.exists();
    }
    try (RandomAccessFile file = new RandomAccessFile(lock, "r")) {
      return file.getChannel().tryLock(0, 1, true) != null;
    } catch (IOException unknown) {
      // The application may be out of file descriptors, or have interrupted this thread.
      return !lock.exists();
    }
  }

  void remove() {
    for (String name : FILES.split(" ")) {
      new File(folder, name).delete();
    }
    folder.delete();
  }

  static void move(File from, File to) throws IOException {
    Renaming.replace(from, to);
  }
}
