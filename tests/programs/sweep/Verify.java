import java.nio.file.Files;
import java.nio.file.Path;

/** Has the JVM verify each class that a file names, without running any, and prints the failures. */
public class Verify {
  public static void main(String[] arguments) throws Exception {
    for (String name : Files.readAllLines(Path.of(arguments[0]))) {
      try {
        // Reflection links the class, which verifies it. Public fields name the fewest other types.
        Class.forName(name, false, Verify.class.getClassLoader()).getFields();
      } catch (ClassNotFoundException | LinkageError | SecurityException failure) {
        System.out.println(name + "\t" + failure.toString().replace('\n', ' '));
      }
    }
  }
}
