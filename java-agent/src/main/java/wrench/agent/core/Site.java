package wrench.agent.core;

/** The timed calls that one stack made on one thread. See the file format for each figure. */
public final class Site extends LogEntry {
  static final int BYTES = 144;

  public final Stack stack;
  public long measured;
  public long wallNanos;
  public long cpuNanos;
  public long ownWallNanos;
  public long ownCpuNanos;
  public long sharedWallNanos;
  public long sharedCpuNanos;
  public long probeWallNanos;
  public long probeCpuNanos;
  public long walks;
  public long weight;

  /** Cut stacks can nest in themselves, and then only the outermost call adds its time. */
  int openCalls;

  Site(Stack stack) {
    super(stack.id);
    this.stack = stack;
  }

  void addStretch(Stopwatch.Stretch stretch) {
    if (stretch.shared) {
      sharedWallNanos += stretch.wall - stretch.probe;
      sharedCpuNanos += stretch.cpu - stretch.probe;
    } else {
      ownWallNanos += stretch.wall - stretch.probe;
      ownCpuNanos += stretch.cpu - stretch.probe;
    }
    probeWallNanos += stretch.probe;
    probeCpuNanos += stretch.probe;
  }

  void addProbe(long wall, long cpu) {
    probeWallNanos += wall;
    probeCpuNanos += cpu;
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
    probeWallNanos += other.probeWallNanos;
    probeCpuNanos += other.probeCpuNanos;
  }
}
