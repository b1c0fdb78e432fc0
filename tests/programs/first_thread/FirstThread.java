import java.nio.file.Path;

/** Says whether it runs on the process's first thread, and what AWT would be told about that. */
public class FirstThread {
  public static void main(String[] arguments) throws Exception {
    String pid = Long.toString(ProcessHandle.current().pid());
    boolean first = Path.of("/proc/thread-self").toRealPath().endsWith(pid);
    System.out.println(first + " " + System.getenv("JAVA_STARTED_ON_FIRST_THREAD_" + pid));
  }
}
