package wrench.agent;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Answers wrench on Java 8 as {@code launch.Control} does elsewhere, until that wrench is gone. */
final class Java8Control extends Java8Thread {
  private static final AtomicReference<Java8Control> IN_CHARGE = new AtomicReference<>();

  private final File folder;
  private final String owner;
  private final File ended;
  private Java8Session session;

  Java8Control(File folder, String owner) {
    super("control");
    this.folder = folder;
    this.owner = owner;
    ended = new File(folder, "ended.wrench" + Java8Session.SUFFIX);
  }

  @Override
  void work() throws IOException, ReflectiveOperationException {
    if (!Java8Recorder.exists()) {
      throw new IOException("it has no flight recorder. " + Premain.SUPPORTED);
    }
    takeCharge();
    try {
      for (; !isAbandoned(); pause(20)) {
        serve();
        if (session != null) {
          session.advance();
        }
      }
    } finally {
      IN_CHARGE.set(null);
      if (session != null) {
        session.stop();
      }
    }
    for (File file : folder.listFiles()) {
      file.delete();
    }
    folder.delete();
  }

  @Override
  void failed(Throwable fault) {
    try {
      write(new File(folder, "failure"), Premain.why(fault));
    } catch (Throwable unheard) {
      // wrench has left, or reports that no answer came.
    }
  }

  /** As {@code output.Renaming}, which Java 8 cannot load. */
  static void move(File from, File to) throws IOException {
    for (int left = File.separatorChar == '\\' ? 200 : 0; ; left--) {
      try {
        Files.move(from.toPath(), to.toPath(), StandardCopyOption.ATOMIC_MOVE);
        return;
      } catch (FileSystemException inUse) {
        if (left == 0) {
          throw inUse;
        }
        pause(10);
      }
    }
  }

  private void takeCharge() throws IOException {
    for (; !IN_CHARGE.compareAndSet(null, this); pause(20)) {
      Java8Control other = IN_CHARGE.get();
      if (other != null && !other.isAbandoned()) {
        throw new IOException(
            "another wrench is attached to it (process " + other.owner + "). End that one first");
      }
    }
  }

  /** wrench locks a file for as long as it listens. */
  private synchronized boolean isAbandoned() {
    File lock = new File(folder, "owner");
    try (RandomAccessFile file = new RandomAccessFile(lock, "r")) {
      return file.getChannel().tryLock(0, 1, true) != null;
    } catch (IOException unknown) {
      return !lock.exists();
    }
  }

  private void serve() throws IOException, ReflectiveOperationException {
    File request = new File(folder, "request");
    if (request.exists()) {
      File taken = new File(folder, "taken");
      move(request, taken);
      String[] words =
          new String(Files.readAllBytes(taken.toPath()), StandardCharsets.UTF_8).split("\n", 3);
      String answer = answer(words[1], new Java8Options(words[2]));
      boolean recording = session != null && !session.isFinished();
      File draft = new File(folder, "draft");
      write(draft, "{" + answer + field("number", words[0]) + "\"recording\":" + recording + "}");
      move(draft, new File(folder, "reply"));
    }
  }

  /** The reply's own fields, each with a comma after it. */
  private String answer(String verb, Java8Options options)
      throws IOException, ReflectiveOperationException {
    switch (verb) {
      case "start":
        return start(options);
      case "clear":
      case "cut":
        session.cut(ended);
        return "\"cleared\":" + !session.isFinished() + ",";
      case "snapshot":
        session.snapshot();
        return "";
      case "stop":
        session.stop();
        return "";
      case "status":
        return "";
      default:
        return field("error", "the request '" + verb + "' needs Java 11 or later");
    }
  }

  private String start(Java8Options options) throws IOException, ReflectiveOperationException {
    List<String> patterns = options.all("include");
    patterns.addAll(options.all("exclude"));
    try {
      patterns.forEach(Pattern::compile);
    } catch (PatternSyntaxException bad) {
      return field("pattern", bad.getPattern()) + field("problem", bad.getDescription());
    }
    if (session != null) {
      session.stop();
      if (session.file.exists()) {
        move(session.file, ended);
      }
    }
    session = new Java8Session(options);
    session.advance();
    return "";
  }

  private static String field(String key, String text) {
    StringBuilder json = new StringBuilder("\"" + key + "\":\"");
    for (char letter : text.toCharArray()) {
      json.append("\\u").append(Integer.toHexString(0x10000 | letter).substring(1));
    }
    return json + "\",";
  }

  private static void write(File file, String text) throws IOException {
    try (OutputStream out = new FileOutputStream(file)) {
      out.write(text.getBytes(StandardCharsets.UTF_8));
    }
  }
}
