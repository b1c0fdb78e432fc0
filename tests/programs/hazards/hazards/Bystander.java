package hazards;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordingFile;

/** Answers each line of its input with one line, which must be the same under wrench. */
public class Bystander {
  @Name("hazards.Sale")
  static class Sale extends Event {
    int amount;

    void add(int more) {
      amount += more;
    }
  }

  @Name("hazards.Refund")
  static class Refund extends Event {}

  static volatile long sum;

  public static void main(String[] arguments) throws Exception {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in));
    System.out.println("ready");
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      System.out.println(answer(line.split(" ")));
    }
  }

  static Object answer(String[] words) throws Exception {
    switch (words[0]) {
      case "sale-is-on":
        return new Sale().isEnabled();
      case "refund-is-on":
        return new Refund().isEnabled();
      case "record":
        return record(Path.of(words[1]));
      case "ipv4":
        return preferIpv4();
      case "fill":
        return fill(new File(words[1]));
      case "before":
        return before();
      default:
        return after();
    }
  }

  /** It leaves its event to the default, which is on. */
  static long record(Path file) throws IOException {
    try (Recording recording = new Recording()) {
      recording.start();
      for (int i = 0; i < 500; i++) {
        Sale sale = new Sale();
        sale.add(i);
        sale.commit();
      }
      recording.dump(file);
    }
    return RecordingFile.readAllEvents(file).stream()
        .filter(event -> event.getEventType().getName().equals("hazards.Sale"))
        .count();
  }

  /** The property counts only if it is set before the JDK's network code starts. */
  static String preferIpv4() throws IOException {
    System.setProperty("java.net.preferIPv4Stack", "true");
    try (DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET6)) {
      return "IPv6 is on";
    } catch (UnsupportedOperationException off) {
      return "IPv6 is off";
    }
  }

  /** The agent takes this lock to release its reserve, which the loop would else take too. */
  static String fill(File file) throws ClassNotFoundException {
    synchronized (Class.forName("java.lang.Shutdown")) {
      try (OutputStream out = new FileOutputStream(file)) {
        for (byte[] block = new byte[1 << 20]; ; ) {
          out.write(block);
        }
      } catch (IOException full) {
        return "full";
      }
    }
  }

  static String before() {
    return spin();
  }

  static String after() {
    return spin();
  }

  static String spin() {
    for (int i = 0; i < 40_000_000; i++) {
      sum += i;
    }
    return "done";
  }
}
