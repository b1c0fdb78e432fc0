package wrench.agent.core;

import java.util.ArrayList;
import java.util.List;
import wrench.agent.boot.WrenchProbe0;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.ThreadMeters;

/**
 * Finds the current thread's state by its id. A thread-local would not do: it can be instrumented,
 * and the common pool wipes it between tasks.
 */
public final class LiveThreads {
  private static final long HEAD = Fields.UNSAFE.objectFieldOffset(Bucket.class, "head");

  private final Recording recording;
  private final Bucket[] buckets;

  private static final class Bucket {
    volatile Link head;
  }

  private static final class Link {
    final ThreadState state;
    final Link next;

    Link(ThreadState state, Link next) {
      this.state = state;
      this.next = next;
    }
  }

  LiveThreads(Recording recording) {
    this.recording = recording;
    buckets = new Bucket[Integer.highestOneBit((int) Math.min(recording.budget.limit >> 12, 4096))];
    for (int i = 0; i < buckets.length; i++) {
      buckets[i] = new Bucket();
    }
    recording.budget.charge(20L * buckets.length);
  }

  /** Null if the thread has none yet. */
  ThreadState current() {
    return find(Fields.idOf(Thread.currentThread()));
  }

  public ThreadState find(long id) {
    for (Link link = bucket(id).head; link != null; link = link.next) {
      if (link.state.id == id) {
        return link.state;
      }
    }
    return null;
  }

  /** The current thread's state, made busy. Null if its calls are not the application's now. */
  ThreadState acquire() {
    Thread thread = Thread.currentThread();
    long id = Fields.idOf(thread);
    ThreadState state =
        thread instanceof AgentThread ? ((AgentThread) thread).calibrating : find(id);
    if (state == null) {
      // A native thread that is attaching has no id until its constructor has run.
      boolean ready = id != 0 && !(thread instanceof AgentThread) && thread.getName() != null;
      return ready ? register(thread, id, false) : null;
    }
    if (state.busy) {
      return null;
    }
    state.busy = true;
    state.row[WrenchProbe0.OWNER] = -1;
    return state;
  }

  void release(ThreadState state) {
    if (!state.admitted) {
      try {
        remove(state);
      } catch (VirtualMachineError full) {
        // It stays until the thread ends, and goes on counting into the shared totals.
      }
    }
  }

  public List<ThreadState> list() {
    List<ThreadState> states = new ArrayList<>();
    for (Bucket bucket : buckets) {
      for (Link link = bucket.head; link != null; link = link.next) {
        if (link.state.isListed()) {
          states.add(link.state);
        }
      }
    }
    return states;
  }

  List<ThreadState> ended() {
    List<ThreadState> ended = new ArrayList<>();
    for (Bucket bucket : buckets) {
      for (Link link = bucket.head; link != null; link = link.next) {
        if (!link.state.thread.isAlive()) {
          ended.add(link.state);
        }
      }
    }
    return ended;
  }

  /** Registers a virtual thread that is about to run for the first time. Null without room. */
  public ThreadState adopt(Thread thread) {
    return recording.budget.allows(0, MemoryBudget.THREADS) ? enrol(thread) : null;
  }

  /** Registers another thread, before the recording is active. */
  ThreadState enrol(Thread thread) {
    long id = Fields.idOf(thread);
    register(thread, id, true);
    ThreadState state = find(id);
    state.log.name = "";
    state.busy = false;
    return state;
  }

  private ThreadState register(Thread thread, long id, boolean always) {
    int bytes = ThreadState.BYTES + ThreadLog.BYTES;
    boolean admitted =
        always || recording.budget.allows(bytes + 2 * MethodCounts.BYTES, MemoryBudget.THREADS);
    ThreadState state = new ThreadState(recording, thread, id, admitted);
    Bucket bucket = bucket(id);
    Link head;
    do {
      head = bucket.head;
    } while (!Fields.swap(bucket, HEAD, head, new Link(state, head)));
    try {
      if (admitted) {
        if (AgentThread.isOwn(thread)) {
          // It stays busy for good, and without a name it is in no profile.
          return null;
        }
        state.log.charge(bytes);
        state.log.virtual = ThreadMeters.isVirtual(thread);
        state.log.hasCpu = !state.log.virtual && ThreadMeters.HAS_MANAGEMENT;
      }
    } catch (VirtualMachineError full) {
      // The thread is registered, and only its CPU time is unknown.
    }
    if (admitted) {
      state.log.name = "";
    }
    return state;
  }

  void remove(ThreadState state) {
    Bucket bucket = bucket(state.id);
    Link head;
    Link rest;
    do {
      head = bucket.head;
      rest = null;
      for (Link link = head; link != null; link = link.next) {
        if (link.state != state) {
          rest = new Link(link.state, rest);
        }
      }
    } while (!Fields.swap(bucket, HEAD, head, rest));
  }

  private Bucket bucket(long id) {
    return buckets[(int) id & (buckets.length - 1)];
  }
}
