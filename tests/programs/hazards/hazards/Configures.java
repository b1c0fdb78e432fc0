package hazards;

import java.lang.management.ManagementFactory;
import java.security.Security;
import java.util.concurrent.ForkJoinPool;
import java.util.logging.LogManager;
import javax.management.MBeanServer;
import javax.management.MBeanServerBuilder;
import javax.management.MBeanServerDelegate;

/** Configures the JDK's singletons late, once the agent has done all that it ever does. */
public class Configures {
  public static class OwnLogManager extends LogManager {}

  public static class OwnBuilder extends MBeanServerBuilder {
    @Override
    public MBeanServer newMBeanServer(String domain, MBeanServer outer, MBeanServerDelegate by) {
      return super.newMBeanServer("own", outer, by);
    }
  }

  static int hot(int value) {
    return value + 1;
  }

  public static void main(String[] arguments) throws Exception {
    while (System.in.available() == 0) {
      for (int i = 0; i < 100_000; i = hot(i)) {}
      Thread.sleep(5);
    }
    System.setProperty("java.util.logging.manager", OwnLogManager.class.getName());
    System.setProperty("javax.management.builder.initial", OwnBuilder.class.getName());
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "13");
    System.setProperty("java.security.properties", arguments[0]);
    String zone;
    // The recorder borrows the default zone as it changes files, and holds this lock meanwhile.
    synchronized (Class.forName("java.lang.Shutdown")) {
      System.setProperty("user.timezone", "Pacific/Chatham");
      zone = java.util.TimeZone.getDefault().getID();
    }
    System.out.println("log manager: " + LogManager.getLogManager().getClass().getSimpleName());
    System.out.println("domain: " + ManagementFactory.getPlatformMBeanServer().getDefaultDomain());
    System.out.println("parallelism: " + ForkJoinPool.getCommonPoolParallelism());
    System.out.println("security: " + Security.getProperty("hazards.configured"));
    System.out.println("zone: " + zone);
    System.out.println("threads in its group: " + Thread.activeCount());
  }
}
