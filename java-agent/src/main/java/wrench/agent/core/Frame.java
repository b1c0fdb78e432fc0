package wrench.agent.core;

/** A line of a method, as it appears in stacks. */
public final class Frame extends SharedTable.Entry {
  /** Stands for any frame that stacks leave out. */
  public static final Frame OMITTED = new Frame(0, 0, "", "", null, -1, null);

  public final String className;
  public final String name;
  public final int line;

  /** Samples do not give it, so a walk may fill it in later. */
  public volatile String file;

  /** Null unless the method is included. */
  public final MethodInfo method;

  /** Its row in the profile that is being written, counted from 1. */
  public int row;

  final int id;

  Frame(long key, int id, String className, String name, String file, int line, MethodInfo method) {
    super(key);
    this.id = id;
    this.className = className;
    this.name = name;
    this.file = file;
    this.line = line;
    this.method = method;
  }
}
