package wrench.agent.core;

/** The counts that found no room under their own thread, and went to their method or class. */
final class SpilledCounts {
  private final Recording recording;
  private final ThreadLog log;

  SpilledCounts(Recording recording) {
    this.recording = recording;
    log = new ThreadLog(recording, 0);
    log.name = EndedThreads.OTHERS;
  }

  void clear() {
    for (MethodInfo method : recording.methods.all()) {
      method.spilledCalls.add(-method.spilledCalls.get());
      method.spilledThrown.add(-method.spilledThrown.get());
    }
    for (ClassInfo type : recording.classes.all()) {
      type.spilled.add(-type.spilled.get());
    }
  }

  /** Null if there are none. */
  ThreadLog asLog() {
    log.tallies.clear();
    log.allocations.clear();
    boolean any = false;
    for (MethodInfo method : recording.methods.all()) {
      if (method.spilledCalls.get() > 0) {
        MethodCounts tally = new MethodCounts(method, null);
        tally.thrown = method.spilledThrown.get();
        tally.calls = method.spilledCalls.get();
        log.tallies.add(tally);
        any = true;
      }
    }
    for (ClassInfo type : recording.classes.all()) {
      if (type.spilled.get() != 0) {
        StackTotal amount = new StackTotal(type, null);
        amount.count = type.spilled.get();
        log.allocations.add(amount);
        any = true;
      }
    }
    return any ? log : null;
  }
}
