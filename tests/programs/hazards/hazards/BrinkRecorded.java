package hazards;

import java.io.File;
import java.util.Arrays;

/** Brink, once the agent has read its first batch of samples and so loaded all that that takes. */
public class BrinkRecorded {
  public static void main(String[] arguments) throws InterruptedException {
    File temporary = new File(System.getProperty("java.io.tmpdir"));
    File[] first = temporary.listFiles((folder, name) -> name.matches("wrench-.*jfr"));
    while (Arrays.stream(first).anyMatch(File::exists)) {
      Thread.sleep(20);
    }
    Brink.main(arguments);
  }
}
