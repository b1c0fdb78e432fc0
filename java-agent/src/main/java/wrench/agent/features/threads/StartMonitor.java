package wrench.agent.features.threads;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import wrench.agent.boot.WrenchProbe0Threads;
import wrench.agent.core.AgentThread;
import wrench.agent.core.ChangeTable;
import wrench.agent.core.MemoryBudget;
import wrench.agent.core.Recording;
import wrench.agent.core.SlowPath;
import wrench.agent.core.Stack;
import wrench.agent.core.StackTotal;
import wrench.agent.core.ThreadSnapshot;
import wrench.agent.core.ThreadStarts;
import wrench.agent.core.ThreadState;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.output.Tables;
import wrench.agent.rewrite.ThreadHooks;

/** Counts the threads that are started, by the stack that starts them. */
final class StartMonitor implements Monitor, Consumer<Thread> {
  private static final ChangeTable STARTS =
      new ChangeTable("thread_starts", 3, "thread", "class_ref", "stack", "count");
  private static final int NAME_BYTES = 100;

  private final Recording recording;
  private final ThreadHooks hooks;

  /** The name of the first thread that each stack started. */
  private final Map<Stack, String> firstNames = new ConcurrentHashMap<>();

  StartMonitor(FeatureContext context, ThreadHooks hooks) {
    recording = context.recording;
    this.hooks = hooks;
  }

  @Override
  public void start() {
    WrenchProbe0Threads.onStart = this;
  }

  @Override
  public void stop() {
    WrenchProbe0Threads.onStart = null;
  }

  @Override
  public void accept(Thread started) {
    ThreadState suspended = SlowPath.suspend();
    try {
      if (suspended != null && !AgentThread.isOwn(started)) {
        Stack stack = ThreadStarts.count(suspended, started);
        if (stack != null
            && !firstNames.containsKey(stack)
            && recording.budget.reserve(NAME_BYTES, MemoryBudget.THREADS)) {
          firstNames.putIfAbsent(stack, started.getName());
        }
      }
    } catch (RuntimeException | LinkageError | OutOfMemoryError fault) {
      recording.notes.error("counting a thread's start", fault);
    } finally {
      SlowPath.resume(suspended);
    }
  }

  @Override
  public void write(Tables out) {
    out.describe("counts_thread_starts", hooks.seesEveryStart());
    out.table("started_names", "recording", "stack", "name");
    for (Map.Entry<Stack, String> first : firstNames.entrySet()) {
      out.row(0, first.getKey(), first.getValue());
    }
  }

  @Override
  public void writeTotals(Tables out) {
    out.totals(STARTS);
    for (ThreadSnapshot thread : out.threads()) {
      for (StackTotal starts : thread.log.threadStarts.list()) {
        if (starts.count > 0) {
          out.row(thread.log, starts.type, starts.stack, starts.count);
        }
      }
    }
  }
}
