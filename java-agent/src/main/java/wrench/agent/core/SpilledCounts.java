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
      type.spilledArrays.add(-type.spilledArrays.get());
      type.spilledBytes.add(-type.spilledBytes.get());
      type.spilledStarts.add(-type.spilledStarts.get());
    }
  }

  /** Null if there are none. */
  ThreadLog asLog() {
    log.tallies.clear();
    log.allocations.clear();
    log.arrays.clear();
    log.threadStarts.clear();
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
      if (type.spilledArrays.get() != 0) {
        ArrayCount made = ArrayCount.sums(type.id, type, null);
        made.cell.count = type.spilledArrays.get();
        made.cell.bytes = type.spilledBytes.get();
        log.arrays.add(made);
        any = true;
      }
      if (type.spilledStarts.get() != 0) {
        StackTotal starts = new StackTotal(type, null);
        starts.count = type.spilledStarts.get();
        log.threadStarts.add(starts);
        any = true;
      }
    }
    return any ? log : null;
  }
}
