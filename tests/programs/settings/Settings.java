import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;

/**
 * As the first agent, it notes each system property that a class of the JDK reads. As a program, it
 * prints those when its input ends, and then sets the properties that its arguments name.
 */
public class Settings extends Properties {
  private static final Set<String> READ = new TreeSet<>();

  public static void premain(String options) {
    Settings watched = new Settings();
    watched.putAll(System.getProperties());
    watched.getProperty("so that its own classes are loaded");
    READ.clear();
    System.setProperties(watched);
  }

  public static void main(String[] arguments) throws Exception {
    System.out.println("ready");
    System.in.read();
    synchronized (READ) {
      for (String each : READ) {
        System.out.println(each);
      }
    }
    for (String key : arguments) {
      System.setProperty(key, "late");
    }
  }

  @Override
  public String getProperty(String key) {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (!onlyPassesItOn(frame.getClassName())) {
        if (frame.getModuleName() != null) {
          synchronized (READ) {
            READ.add(frame.getClassName().concat(" ").concat(key));
          }
        }
        break;
      }
    }
    return super.getProperty(key);
  }

  private static boolean onlyPassesItOn(String name) {
    return name.equals("Settings")
        || name.equals("java.util.Properties")
        || name.equals("java.lang.System")
        || name.equals("java.lang.Boolean")
        || name.equals("java.lang.Integer")
        || name.equals("java.lang.Long")
        || name.equals("java.security.AccessController")
        || name.startsWith("sun.security.action.")
        || name.startsWith("sun.security.util.SecurityProperties")
        || name.startsWith("jdk.jfr.internal.SecuritySupport");
  }
}
