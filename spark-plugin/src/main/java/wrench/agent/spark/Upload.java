package wrench.agent.spark;

/**
 * What an executor tells the driver. It travels as an array, because Spark's RPC cannot load a
 * class from the job's jars.
 */
final class Upload {
  final String executor;

  /** Null if there is nothing new. */
  final byte[] profile;

  final boolean last;

  /** Why the executor is not profiled, or null. */
  final String failure;

  Upload(String executor, byte[] profile, boolean last, String failure) {
    this.executor = executor;
    this.profile = profile;
    this.last = last;
    this.failure = failure;
  }

  static Upload of(Object message) {
    Object[] parts = (Object[]) message;
    return new Upload((String) parts[0], (byte[]) parts[1], (Boolean) parts[2], (String) parts[3]);
  }

  Object message() {
    return new Object[] {executor, profile, last, failure};
  }
}
