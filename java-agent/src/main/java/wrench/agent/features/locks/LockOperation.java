package wrench.agent.features.locks;

/**
 * What a lock probe stands beside. With a method's id, it makes the site that the probe carries.
 */
public final class LockOperation {
  public static final int WANT_BLOCK = 0;
  public static final int ENTER_BLOCK = 1;
  public static final int LEAVE_BLOCK = 2;
  public static final int ENTER_METHOD = 3;
  public static final int LEAVE_METHOD = 4;
  public static final int LOCK = 5;
  public static final int TRY_LOCK = 6;
  public static final int READ_STAMP = 7;
  public static final int CONVERT_STAMP = 8;
  public static final int UNLOCK = 9;
  public static final int READ_COLLECTION = 10;
  public static final int CHANGE_COLLECTION = 11;
  public static final int WAIT = 12;
  public static final int NOTIFY = 13;
  public static final int NOTIFY_ALL = 14;
  public static final int AWAIT = 15;
  public static final int SIGNAL = 16;
  public static final int SIGNAL_ALL = 17;

  private static final int MASK = 31;
  private static final int IN_JDK = 32;
  private static final int METHOD_SHIFT = 6;

  private LockOperation() {}

  public static int site(int method, boolean inJdk, int operation) {
    return method << METHOD_SHIFT | (inJdk ? IN_JDK : 0) | operation;
  }

  static int of(int site) {
    return site & MASK;
  }

  static int method(int site) {
    return site >>> METHOD_SHIFT;
  }

  static boolean isInJdk(int site) {
    return (site & IN_JDK) != 0;
  }
}
