import java.io.PrintStream;
import java.lang.reflect.Modifier;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs JUnit 4 classes and prints how each test ended. */
public class RunTests extends RunListener {
  private final PrintStream out = System.out;

  @Override
  public void testFinished(Description test) {
    out.println("ran " + test);
  }

  @Override
  public void testFailure(Failure failure) {
    out.println("failed " + failure.getDescription() + " " + failure.getException().getClass());
  }

  public static void main(String[] names) throws ClassNotFoundException {
    JUnitCore junit = new JUnitCore();
    junit.addListener(new RunTests());
    for (String name : names) {
      Class<?> type = Class.forName(name);
      if (!Modifier.isAbstract(type.getModifiers())) {
        junit.run(type);
      }
    }
  }
}
