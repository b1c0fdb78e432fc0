package wrench.agent.hotspot;

/** The platform threads that run virtual ones. */
public final class Carriers {
  private static final long CARRIER = carrierOffset();

  private Carriers() {}

  public static boolean isCarrier(Thread thread) {
    return thread.getClass().getName().equals("jdk.internal.misc.CarrierThread");
  }

  /** For a virtual thread. False where this JDK does not tell. */
  public static boolean isMounted(Thread virtual) {
    return CARRIER >= 0 && Fields.get(virtual, CARRIER) != null;
  }

  /** For a virtual thread. 0 if it is on none, or this JDK does not tell. */
  public static long idOfCarrier(Thread virtual) {
    Thread carrier = CARRIER < 0 ? null : (Thread) Fields.get(virtual, CARRIER);
    return carrier == null ? 0 : Fields.idOf(carrier);
  }

  private static long carrierOffset() {
    Class<?> type = Class.forName(Object.class.getModule(), "java.lang.VirtualThread");
    return type == null ? -1 : Fields.offsetIfAny(type, "carrierThread");
  }
}
