package wrench.agent.hotspot;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Spliterator;
import java.util.function.Consumer;

/**
 * A random subset of the live virtual threads. No public API lists them, so this reads the sets
 * behind the JDK's thread containers, and of a large set only a slice.
 */
public final class VirtualThreads {
  private static final VirtualThreads NONE = new VirtualThreads(List.of(), 0);
  private static final int MOST_CONTAINERS = 512;
  private static final int LEAST_READ = 1024;
  private static final int MEMBERS_IN_A_ROW = 16;
  private static final int DEEPEST_SCOPE = 16;
  private static final Class<?> VIRTUAL = jdkClass("java.lang.VirtualThread");
  private static final Random RANDOM = new Random(System.nanoTime());

  private static volatile boolean unreadable;

  /** In no order. A thread may have ended since. */
  public final List<Thread> threads;

  /** How many are alive. An estimate if they are spread over very many executors or scopes. */
  public final long total;

  private VirtualThreads(List<Thread> threads, long total) {
    this.threads = threads;
    this.total = total;
  }

  /** At most so many, each live thread with the same chance. All of them if they are no more. */
  public static VirtualThreads some(int most) {
    if (!everMade() || unreadable) {
      return NONE;
    }
    try {
      return merge(groups(most), most);
    } catch (RuntimeException | LinkageError | InternalError otherJdk) {
      unreadable = true;
      return NONE;
    }
  }

  /** Initialising the class would start the scheduler, which the application may yet configure. */
  public static boolean everMade() {
    return VIRTUAL != null && !Fields.UNSAFE.shouldBeInitialized(VIRTUAL);
  }

  /** Whether some could not be listed, as under {@code -Djdk.trackAllThreads=false}. */
  public static boolean someAreHidden() {
    return unreadable || (everMade() && "false".equals(System.getProperty("jdk.trackAllThreads")));
  }

  /** How many live threads each of {@link #threads} stands for. */
  public double weight() {
    return threads.isEmpty() ? 1 : (double) total / threads.size();
  }

  private static List<VirtualThreads> groups(int most) {
    List<VirtualThreads> groups = new ArrayList<>();
    List<Collection<?>> sets = scopesOf(PlatformThreads.all());
    addTo(sets, staticField(Jdk.TRACKING_ROOT, Jdk.UNCONTAINED));
    addWithScopes(groups, pick(sets, 1, most), most);

    Collection<?> registry = (Collection<?>) staticField(Jdk.CONTAINERS, Jdk.REGISTRY);
    if (registry != null) {
      int halvings = halvings(registry.size(), MOST_CONTAINERS);
      sets = new ArrayList<>();
      List<Object> references = new ArrayList<>();
      slice(registry, halvings, references);
      for (Object reference : references) {
        Object container = ((Reference<?>) reference).get();
        if (Jdk.PER_TASK.isInstance(container)) {
          addTo(sets, Fields.get(container, Jdk.PER_TASK_THREADS));
        } else if (Jdk.POOL.isInstance(container)) {
          addTo(sets, Fields.get(container, Jdk.POOL_THREADS));
        }
      }
      addWithScopes(groups, pick(sets, 1 << halvings, most), most);
    }
    return groups;
  }

  /** The threads that a {@code StructuredTaskScope} forked are found only through its owner. */
  private static void addWithScopes(List<VirtualThreads> groups, VirtualThreads group, int most) {
    for (int depth = 0; depth < DEEPEST_SCOPE && !group.threads.isEmpty(); depth++) {
      groups.add(group);
      group = pick(scopesOf(group.threads), group.weight(), most);
    }
  }

  private static List<Collection<?>> scopesOf(List<Thread> owners) {
    List<Collection<?>> sets = new ArrayList<>();
    for (Thread owner : owners) {
      Object scope = Fields.get(owner, Jdk.INNERMOST_SCOPE);
      for (; scope != null; scope = Fields.get(scope, Jdk.OUTER_SCOPE)) {
        Object flock = Jdk.FLOCK_SCOPE.isInstance(scope) ? Fields.get(scope, Jdk.FLOCK) : null;
        if (flock != null) {
          addTo(sets, Fields.get(flock, Jdk.FLOCK_THREADS));
        }
      }
    }
    return sets;
  }

  /** Each member of the sets stands for {@code weight} threads. */
  private static VirtualThreads pick(List<Collection<?>> sets, double weight, int most) {
    long members = 0;
    for (Collection<?> set : sets) {
      members += set.size();
    }
    List<Object> seen = new ArrayList<>();
    int halvings = halvings(members, Math.max(most, LEAST_READ));
    // Threads hash by their ids, so a slice can miss a whole crowd that started together.
    for (int i = halvings; i >= 0 && seen.size() <= members >> (i + 2); i--) {
      seen.clear();
      for (Collection<?> set : sets) {
        slice(set, i, seen);
      }
    }
    int count = Math.min(seen.size(), most);
    List<Thread> virtual = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Collections.swap(seen, i, i + RANDOM.nextInt(seen.size() - i));
      Thread thread = (Thread) seen.get(i);
      if (thread.getClass() == VIRTUAL && thread.isAlive()) {
        virtual.add(thread);
      }
    }
    double scale = halvings == 0 ? seen.size() : members;
    return new VirtualThreads(
        virtual, Math.round(weight * scale * virtual.size() / Math.max(count, 1)));
  }

  private static VirtualThreads merge(List<VirtualThreads> groups, int most) {
    long total = 0;
    for (VirtualThreads group : groups) {
      total += group.total;
    }
    List<Thread> threads = new ArrayList<>();
    double share = Math.min((double) most / total, 1);
    double due = RANDOM.nextDouble();
    for (VirtualThreads group : groups) {
      due += share * group.total;
      int count = Math.min((int) due, Math.min(group.threads.size(), most - threads.size()));
      due %= 1;
      threads.addAll(group.threads.subList(0, count));
    }
    return new VirtualThreads(threads, total);
  }

  /** How often {@code size} can be halved and still be {@code wanted} or more. */
  private static int halvings(long size, int wanted) {
    return 63 - Long.numberOfLeadingZeros(Math.max(size / Math.max(wanted, 1), 1));
  }

  /** Each member with a chance of one in {@code 2^halvings}, at the cost of those alone. */
  private static void slice(Collection<?> hashSet, int halvings, List<Object> into) {
    int spread = halvings == 0 ? 0 : halvings(hashSet.size() >> halvings, MEMBERS_IN_A_ROW);
    slice(hashSet.spliterator(), spread, halvings, into);
  }

  /** The slice is made of {@code 2^spread} stretches, from all over the table. */
  private static void slice(Spliterator<?> part, int spread, int halvings, List<Object> into) {
    if (part == null) {
      return;
    }
    if (spread > 0) {
      slice(part.trySplit(), spread - 1, halvings, into);
      slice(part, spread - 1, halvings, into);
    } else if (halvings > 0) {
      Spliterator<?> half = part.trySplit();
      slice(RANDOM.nextBoolean() ? half : part, 0, halvings - 1, into);
    } else {
      part.forEachRemaining(
          new Consumer<Object>() {
            @Override
            public void accept(Object member) {
              into.add(member);
            }
          });
    }
  }

  private static void addTo(List<Collection<?>> sets, Object set) {
    if (set != null && !((Collection<?>) set).isEmpty()) {
      sets.add((Collection<?>) set);
    }
  }

  /** Null until the JDK has initialised the class. */
  private static Object staticField(Class<?> owner, long offset) {
    return Fields.get(owner, offset);
  }

  private static Class<?> jdkClass(String name) {
    return Class.forName(Object.class.getModule(), name);
  }

  /** The layout of JDK 21 to 25. On another, its initialiser throws. */
  private static final class Jdk {
    static final Class<?> CONTAINERS = jdkClass("jdk.internal.vm.ThreadContainers");
    static final Class<?> TRACKING_ROOT =
        jdkClass("jdk.internal.vm.ThreadContainers$RootContainer$TrackingRootContainer");
    static final Class<?> PER_TASK = jdkClass("java.util.concurrent.ThreadPerTaskExecutor");
    static final Class<?> POOL = jdkClass("jdk.internal.vm.SharedThreadContainer");
    static final Class<?> FLOCK_SCOPE =
        jdkClass("jdk.internal.misc.ThreadFlock$ThreadContainerImpl");

    static final long REGISTRY = Fields.staticOffset(CONTAINERS, "CONTAINER_REGISTRY");
    static final long UNCONTAINED = Fields.staticOffset(TRACKING_ROOT, "VTHREADS");
    static final long PER_TASK_THREADS = offset(PER_TASK, "threads");
    static final long POOL_THREADS = offset(POOL, "virtualThreads");
    static final long INNERMOST_SCOPE = offset(Thread.class, "headStackableScopes");
    static final long OUTER_SCOPE = offset(jdkClass("jdk.internal.vm.StackableScope"), "previous");
    static final long FLOCK = offset(FLOCK_SCOPE, "flock");
    static final long FLOCK_THREADS = offset(jdkClass("jdk.internal.misc.ThreadFlock"), "threads");

    private static long offset(Class<?> owner, String field) {
      return Fields.UNSAFE.objectFieldOffset(owner, field);
    }
  }
}
