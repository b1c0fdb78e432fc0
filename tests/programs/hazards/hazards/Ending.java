package hazards;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Works, waits for a line, works again, and ends in the way that the line names. */
public class Ending {
  static final List<Object> HELD = new ArrayList<>();

  static void work() {}

  static void workOften() {
    for (int i = 0; i < 1000; i++) {
      work();
    }
  }

  public static void main(String[] arguments) throws Exception {
    workOften();
    String ending = new java.io.BufferedReader(new java.io.InputStreamReader(System.in)).readLine();
    workOften();
    if (ending.equals("halt")) {
      Runtime.getRuntime().halt(9);
    } else if (ending.equals("crash")) {
      Field field = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
      field.setAccessible(true);
      field.getType().getMethod("putAddress", long.class, long.class).invoke(field.get(null), 0, 0);
    } else if (ending.equals("heap")) {
      while (true) {
        HELD.add(new long[100]);
      }
    }
    Thread.sleep(300);
    System.out.println("done");
  }
}
