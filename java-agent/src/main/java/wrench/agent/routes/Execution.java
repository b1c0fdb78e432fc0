package wrench.agent.routes;

/** One statement on a request's timeline. Times are readings of the nano clock. */
public final class Execution {
  public final String statement;
  public final long threadId;
  public final long start;
  public final long end;

  Execution earlier;
  int number;

  Execution(String statement, long threadId, long start, long end) {
    this.statement = statement;
    this.threadId = threadId;
    this.start = start;
    this.end = end;
  }
}
