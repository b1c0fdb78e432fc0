package wrench.agent.rewrite;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import wrench.agent.core.Notes;
import wrench.agent.hotspot.ThreadMeters;

/**
 * Loads the JDK classes that the transformer needs only now and then, as on a hash collision. Were
 * one first needed while it was itself being rewritten, the JVM would remember the circularity and
 * fail that reference for the application too.
 */
final class Prerequisites {
  private Prerequisites() {}

  static void load() {
    for (Class<?> host :
        List.of(
            ConcurrentHashMap.class,
            HashMap.class,
            HashSet.class,
            List.of().getClass(),
            ThreadLocalRandom.class,
            LockSupport.class)) {
      host.getNestMembers();
    }
    new Notes().error("warming up", new IllegalStateException());
    new Notes().warn("", "");
    ThreadMeters.allocatedBytes(1);
  }
}
