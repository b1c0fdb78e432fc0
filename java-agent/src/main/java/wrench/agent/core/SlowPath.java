package wrench.agent.core;

import wrench.agent.boot.WrenchProbe0;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.ThreadMeters;

/**
 * The probes' slow path. It raises the guard against re-entry, counts, and only then times, so a
 * full stack or heap can cost a call its timing but not its count. The guard is lowered inline,
 * because a call to do so could itself overflow the stack.
 */
public final class SlowPath extends WrenchProbe0 {
  private static final Class<?> THREAD_DEATH =
      Class.forName(Object.class.getModule(), "java.lang.ThreadDeath");

  private static volatile Recording active;

  private SlowPath() {}

  /** Directs the probes to the recording; null makes them do nothing. */
  public static void activate(Recording recording) {
    if (sink == null) {
      sink = new SlowPath();
    }
    active = recording;
  }

  /**
   * Stops this thread's counts and clocks until {@link #resume} gets the result. Plain counters run
   * on, but no method of the JDK has one.
   */
  public static ThreadState suspend() {
    Recording recording = active;
    ThreadState state = recording == null ? null : recording.threads.acquire();
    try {
      if (state != null && state.timer != null) {
        state.timer.suspend();
      }
    } catch (StackOverflowError full) {
      // The agent's time then counts as the application's.
    }
    return state;
  }

  public static void resume(ThreadState state) {
    if (state == null) {
      return;
    }
    try {
      if (state.timer != null) {
        state.timer.resume(state.timer.suspendedAt);
      }
    } finally {
      state.row[OWNER] = state.id;
      state.busy = false;
    }
    state.recording.threads.release(state);
  }

  /** Stops this thread's counts until {@link #unguard}, and leaves its clocks running. */
  public static ThreadState guard(Recording recording) {
    return recording == active ? recording.threads.acquire() : null;
  }

  public static void unguard(ThreadState state) {
    state.row[OWNER] = state.id;
    state.busy = false;
    state.recording.threads.release(state);
  }

  /** Stops this thread's counts for good. The clocks of its running calls go on. */
  static void ignoreThisThread() {
    Recording recording = active;
    if (recording != null) {
      recording.threads.acquire();
    }
  }

  /** With {@link #endOwnAllocation}, brackets the agent's work on an application thread. */
  public static long startOwnAllocation() {
    Thread thread = Thread.currentThread();
    boolean measured = active != null && !(thread instanceof AgentThread);
    return measured ? ThreadMeters.allocatedBytes(Fields.idOf(thread)) : -1;
  }

  public static void endOwnAllocation(long start) {
    Recording recording = active;
    if (start >= 0 && recording != null) {
      recording.ownAllocatedBytes.add(Math.max(startOwnAllocation() - start, 0));
    }
  }

  /** With {@link #endRewriting}, brackets the rewriting of a class on an application thread. */
  public static long startRewriting() {
    boolean measured = active != null && !(Thread.currentThread() instanceof AgentThread);
    return measured ? ThreadMeters.ownWorkNanos() : 0;
  }

  public static void endRewriting(long start) {
    Recording recording = active;
    if (start != 0 && recording != null) {
      recording.rewritingNanos.add(ThreadMeters.ownWorkNanos() - start);
    }
  }

  /** The current stack of a suspended thread. Null if there was no memory for the thread. */
  public static Stack stackOf(ThreadState suspended) {
    return suspended.admitted ? suspended.timer().walk(null) : null;
  }

  @Override
  protected Object onEnter(int id) {
    Recording recording = active;
    MethodInfo method = recording == null ? null : recording.methodFor(id);
    if (method == null) {
      return null;
    }
    ThreadState state = null;
    boolean counted = false;
    try {
      state = recording.threads.acquire();
      if (state == null) {
        return null;
      }
      MethodCounts tally = state.tally(method);
      if (tally == null) {
        method.spilledCalls.add(1);
        counted = true;
        return null;
      }
      state.touch(tally);
      tally.calls++;
      state.countedSlowly++;
      counted = true;
      return recording.heapIsFull() ? null : state.timeIfDue(tally);
    } catch (StackOverflowError full) {
      if (!counted) {
        throw full;
      }
    } catch (Throwable fault) {
      failed(recording, fault);
      if (!counted) {
        method.spilledCalls.add(1);
      }
    } finally {
      if (state != null) {
        state.row[OWNER] = state.id;
        state.busy = false;
        if (!state.admitted) {
          recording.threads.release(state);
        }
      }
    }
    return null;
  }

  @Override
  protected void onExit(Object token) {
    end((Call) token, System.nanoTime(), false);
  }

  @Override
  protected void onMade(Object token, int id, Class<?> actual, Class<?> declaring) {
    long now = token == null ? 0 : System.nanoTime();
    onInstance((Call) token, id, actual, declaring, true);
    try {
      end((Call) token, now, false);
    } catch (StackOverflowError full) {
      // The caller's exit closes this call too.
    }
  }

  @Override
  protected void onUnmade(Object token, int id, Class<?> actual) {
    onInstance((Call) token, id, actual, null, false);
  }

  @Override
  protected void onThrow(Object token, int id) {
    long now = token == null ? 0 : System.nanoTime();
    Call call = (Call) token;
    if (call == null) {
      countThrow(id);
    } else if (call.thread.recording == active) {
      call.tally.thrown++;
    }
    try {
      end(call, now, true);
      for (Recording recording = active; stranded > 0 && recording != null; ) {
        recording.stackWasFull = true;
        countThrow(STRANDED[(stranded - 1) & STRANDED_MASK]);
        stranded--;
      }
    } catch (StackOverflowError full) {
      // A throw further out has more room.
    }
  }

  /** What {@code Thread.stop} throws into a probe is meant for the application. */
  private static void failed(Recording recording, Throwable fault) {
    if (fault.getClass() == THREAD_DEATH) {
      throw (Error) fault;
    }
    recording.probeFailed(fault);
  }

  private static void countThrow(int id) {
    Recording recording = active;
    MethodInfo method = recording == null ? null : recording.methodFor(id);
    if (method == null || Thread.currentThread() instanceof AgentThread) {
      return;
    }
    ThreadState state = recording.threads.current();
    if (state != null && state.busy) {
      return;
    }
    MethodCounts tally = state == null || !state.admitted ? null : state.log.tallies.get(id);
    long plainCalls = state == null ? 0 : state.plainCalls(method);
    if (tally == null && plainCalls > 0) {
      tally = newTally(state, method);
    }
    // A call that began before the recording is in no tally, or leaves none of its calls open.
    if (tally != null
        && tally.thrown < CounterRow.calls(state.row, tally) + plainCalls - tally.openCalls) {
      state.touch(tally);
      tally.thrown++;
    } else if (method.spilledThrown.get() < method.spilledCalls.get()) {
      method.spilledThrown.add(1);
    }
  }

  private static MethodCounts newTally(ThreadState state, MethodInfo method) {
    state.busy = true;
    state.row[OWNER] = -1;
    try {
      return state.log.tally(method, MemoryBudget.ALWAYS);
    } catch (OutOfMemoryError full) {
      state.recording.probeFailed(full);
      return null;
    } finally {
      state.row[OWNER] = state.id;
      state.busy = false;
    }
  }

  private static void onInstance(
      Call call, int id, Class<?> actual, Class<?> declaring, boolean made) {
    Recording recording = active;
    MethodInfo method = recording == null ? null : recording.methodFor(id);
    if (method == null) {
      return;
    }
    ThreadState state = null;
    try {
      state = recording.threads.acquire();
      if (state != null) {
        Call open = call != null && call.thread == state && call.site != null ? call : null;
        if (made) {
          state.made(method, actual, declaring, open);
        } else {
          state.unmade(method, actual, open);
        }
      }
    } catch (StackOverflowError full) {
      throw full;
    } catch (Throwable fault) {
      failed(recording, fault);
    } finally {
      if (state != null) {
        state.row[OWNER] = state.id;
        state.busy = false;
        if (!state.admitted) {
          recording.threads.release(state);
        }
      }
    }
  }

  private static void end(Call call, long now, boolean thrown) {
    if (call == null || call.site == null || call.thread.recording.stopped) {
      return;
    }
    ThreadState state = call.thread;
    state.busy = true;
    state.row[OWNER] = -1;
    try {
      try {
        state.timer.exit(call, now, thrown);
      } finally {
        state.timer.resumeAfter(call, now);
      }
    } catch (StackOverflowError full) {
      throw full;
    } catch (Throwable fault) {
      failed(state.recording, fault);
    } finally {
      state.row[OWNER] = state.id;
      state.busy = false;
    }
  }
}
