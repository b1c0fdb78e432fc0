package wrench.agent.core;

/** The timed calls that one stack made on one thread. See the file format for each figure. */
public final class Site extends LogEntry {
  static final int BYTES = 136;

  public final Stack stack;
  public long measured;
  public long wallNanos;
  public long cpuNanos;
  public long ownWallNanos;
  public long ownCpuNanos;
  public long sharedWallNanos;
  public long sharedCpuNanos;
  public long walks;
  public long weight;
  public long weightedWallNanos;
  public long weightedCpuNanos;

  /** Cut stacks can nest in themselves, and then only the outermost call adds its time. */
  int openCalls;

  Site(Stack stack) {
    super(stack.id);
    this.stack = stack;
  }

  void addSelf(long wall, long cpu, boolean shared, long callWeight) {
    if (shared) {
      sharedWallNanos += wall;
      sharedCpuNanos += cpu;
    } else {
      ownWallNanos += wall;
      ownCpuNanos += cpu;
      weightedWallNanos += wall * callWeight;
      weightedCpuNanos += cpu * callWeight;
    }
  }

  @Override
  void add(LogEntry same) {
    Site other = (Site) same;
    measured += other.measured;
    wallNanos += other.wallNanos;
    cpuNanos += other.cpuNanos;
    ownWallNanos += other.ownWallNanos;
    ownCpuNanos += other.ownCpuNanos;
    sharedWallNanos += other.sharedWallNanos;
    sharedCpuNanos += other.sharedCpuNanos;
    walks += other.walks;
    weight += other.weight;
    weightedWallNanos += other.weightedWallNanos;
    weightedCpuNanos += other.weightedCpuNanos;
  }
}
