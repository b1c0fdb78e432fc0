package wrench.agent.boot;

import wrench.agent.jdk.DontInline;
import wrench.agent.jdk.ForceInline;
import wrench.agent.jdk.Hidden;
import wrench.agent.jdk.Stable;
import wrench.agent.jdk.Unsafe;

/**
 * What rewritten methods call. It is defined in {@code java.lang}, where every class loader finds
 * it and the JIT honours its annotations; a second agent in the JVM gets another last digit.
 *
 * <p>A hot method has a slot in each busy thread's row of counters, and the code here only adds to
 * that. The hottest methods of a wide filter have a plain counter instead. Everything else goes out
 * of line to the {@link #sink}.
 */
public abstract class WrenchProbe0 {
  public static final int METHOD_IDS = 1 << 18;
  public static final int ROW_MASK = 4095;
  public static final int SUBCLASSED_MASK = 16383;
  public static final int STRANDED_MASK = 4095;

  /** In a row: its thread's id, or a negative number while that thread is inside the agent. */
  public static final int OWNER = 0;

  /** After a slot's count of calls: the count at which the sink wants to see a call. */
  public static final int LIMIT = 1;

  /** After a constructor's slot: returns for an instance of its own class, and for any other. */
  public static final int MADE = 2;

  public static final int RETURNED = 3;

  public static final long[] NO_ROW = {-1, 0};

  /** Each method's slot, or 0. Compiled code has it built in. */
  @Stable public static final char[] SLOTS = new char[METHOD_IDS];

  /**
   * This plus a plain counter replaces the slot of a method that is only counted from now on. Older
   * code stays valid.
   */
  public static final int PLAIN = 1 << 15;

  public static final long[][] ROWS = new long[ROW_MASK + 1][];

  /**
   * Compiled code has this thread built in, and checks for it once however many calls it counts.
   */
  @Stable public static final Thread[] FIRST_PLAIN_THREAD = new Thread[1];

  public static final long[] FIRST_PLAIN_COUNTS = new long[WrenchProbe0Row.LENGTH];
  public static final WrenchProbe0Row[] PLAIN_ROWS = new WrenchProbe0Row[ROW_MASK + 1];

  /** Constructors that may be the last instrumented one to run for an instance of a subclass. */
  public static final boolean[] SUBCLASSED = new boolean[SUBCLASSED_MASK + 1];

  /** Methods that threw where the stack had no room to record it. */
  public static final int[] STRANDED = new int[STRANDED_MASK + 1];

  public static int stranded;
  public static WrenchProbe0 sink;

  private static final Unsafe UNSAFE = Unsafe.getUnsafe();
  private static final long THREAD_ID = UNSAFE.objectFieldOffset(Thread.class, "tid");

  static {
    for (int i = 0; i < ROWS.length; i++) {
      ROWS[i] = NO_ROW;
      PLAIN_ROWS[i] = WrenchProbe0Row.NONE;
    }
  }

  protected WrenchProbe0() {}

  /** Counts a call. Returns the token for its exit: null unless the call is timed. */
  @Hidden
  public static Object enter(int method) {
    int slot = SLOTS[method];
    if (slot >= PLAIN) {
      if (countedPlainly(slot - PLAIN)) {
        return null;
      }
    } else if (slot != 0 && countedBelowLimit(slot)) {
      return null;
    }
    return enterSlowly(method);
  }

  @Hidden
  public static void exit(Object token) {
    if (token != null) {
      exitSlowly(token);
    }
  }

  /** A constructor returns. {@code declaring} is null if it leaves the counting to another. */
  @Hidden
  public static void made(Object token, int method, Class<?> actual, Class<?> declaring) {
    int slot = SLOTS[method];
    if (slot != 0
        && token == null
        && (actual == declaring || !SUBCLASSED[method & SUBCLASSED_MASK])
        && madeInOwnRow(slot, slot + (actual == declaring ? MADE : RETURNED))) {
      return;
    }
    madeSlowly(token, method, actual, declaring);
  }

  /** An array was made. Only its length comes here, so the JIT can still remove it. */
  @Hidden
  public static void array(int length, long site, String element) {
    long thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    WrenchProbe0Arrays.count(thread, 1, length, site, element);
  }

  /** An array was made with so many levels of arrays, itself included. */
  @Hidden
  public static void arrayOfArrays(Object outermost, int levels, long site, String element) {
    long thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    WrenchProbe0Arrays.countLevels(thread, outermost, levels, site, element);
  }

  /**
   * Where this has never failed, compiled code has no call left in it, which is worth more than the
   * counting. It has no guard against re-entry, so the JDK's methods never come here.
   */
  @Hidden
  @ForceInline
  private static boolean countedPlainly(int counter) {
    Thread thread = Thread.currentThread();
    if (thread == FIRST_PLAIN_THREAD[0]) {
      FIRST_PLAIN_COUNTS[counter]++;
      return true;
    }
    long id = UNSAFE.getLong(thread, THREAD_ID);
    WrenchProbe0Row row = PLAIN_ROWS[(int) id & ROW_MASK];
    if (row.owner != id) {
      return false;
    }
    row.counts[counter]++;
    return true;
  }

  @Hidden
  @ForceInline
  private static boolean countedBelowLimit(int slot) {
    long thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    long[] row = ROWS[(int) thread & ROW_MASK];
    if (slot + LIMIT < row.length && row[OWNER] == thread && row[slot] < row[slot + LIMIT]) {
      row[slot]++;
      return true;
    }
    return false;
  }

  @Hidden
  @ForceInline
  private static boolean madeInOwnRow(int slot, int counter) {
    long thread = UNSAFE.getLong(Thread.currentThread(), THREAD_ID);
    long[] row = ROWS[(int) thread & ROW_MASK];
    if (slot + RETURNED < row.length && row[OWNER] == thread && row[slot + LIMIT] != 0) {
      row[counter]++;
      return true;
    }
    return false;
  }

  @Hidden
  @DontInline
  public static void thrown(Object token, int method) {
    try {
      sink.onThrow(token, method);
    } catch (StackOverflowError noRoom) {
      STRANDED[stranded++ & STRANDED_MASK] = method;
    }
  }

  /** Takes back the instance that {@code this(...)} counted. */
  @Hidden
  @DontInline
  public static void unmade(Object token, int method, Class<?> actual) {
    try {
      sink.onUnmade(token, method, actual);
    } catch (StackOverflowError noRoom) {
      // The application's own exception matters more than this count.
    }
  }

  @Hidden
  @DontInline
  private static Object enterSlowly(int method) {
    return sink.onEnter(method);
  }

  @Hidden
  @DontInline
  private static void exitSlowly(Object token) {
    try {
      sink.onExit(token);
    } catch (StackOverflowError noRoom) {
      // The caller's exit closes this call too.
    }
  }

  @Hidden
  @DontInline
  private static void madeSlowly(Object token, int method, Class<?> actual, Class<?> declaring) {
    sink.onMade(token, method, actual, declaring);
  }

  /** Overflows the stack only before it counts the call, whose body then never runs. */
  protected abstract Object onEnter(int method);

  protected abstract void onExit(Object token);

  /** Overflows the stack only before it counts the instance, whose constructor then throws. */
  protected abstract void onMade(Object token, int method, Class<?> actual, Class<?> declaring);

  /** Overflows the stack only before it counts the throw. */
  protected abstract void onThrow(Object token, int method);

  protected abstract void onUnmade(Object token, int method, Class<?> actual);
}
