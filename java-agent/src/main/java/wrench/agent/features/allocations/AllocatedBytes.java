package wrench.agent.features.allocations;

import java.util.HashMap;
import java.util.Map;
import wrench.agent.core.AgentThread;
import wrench.agent.core.Recording;
import wrench.agent.features.Monitor;
import wrench.agent.hotspot.Fields;
import wrench.agent.hotspot.PlatformThreads;
import wrench.agent.hotspot.ThreadMeters;
import wrench.agent.output.Tables;

/**
 * The bytes that the application really allocates, to set beside the objects that it constructs.
 * Where the JVM keeps no total, a thread counts as it was last seen, which makes a lower bound.
 */
public final class AllocatedBytes implements Monitor {
  private final Recording recording;
  private final boolean hasTotal = ThreadMeters.totalAllocatedBytes() >= 0;
  private long atStart;
  private Map<Long, Long> lastSeen = new HashMap<>();
  private long ofEnded;
  private Long atStop;

  public AllocatedBytes(Recording recording) {
    this.recording = recording;
  }

  @Override
  public synchronized void start() {
    atStart = read();
  }

  @Override
  public synchronized long poll(long now) {
    if (hasTotal) {
      return NEVER;
    }
    read();
    return Math.max(20_000_000, 200 * (System.nanoTime() - now));
  }

  @Override
  public synchronized void stop() {
    atStop = read();
  }

  @Override
  public synchronized void write(Tables tables) {
    if (ThreadMeters.allocatedBytes(Fields.idOf(Thread.currentThread())) >= 0) {
      tables.describe("allocated_bytes", Math.max((atStop == null ? read() : atStop) - atStart, 0));
      tables.describe("allocated_bytes_estimated", !hasTotal);
    }
  }

  private long read() {
    long bytes = hasTotal ? ThreadMeters.totalAllocatedBytes() - AgentThread.allocatedByEnded() : 0;
    Map<Long, Long> seen = new HashMap<>();
    for (Thread thread : PlatformThreads.all()) {
      long id = Fields.idOf(thread);
      if (AgentThread.isOwn(thread)) {
        bytes -= hasTotal ? Math.max(ThreadMeters.allocatedBytes(id), 0) : 0;
      } else if (!hasTotal) {
        seen.put(id, Math.max(ThreadMeters.allocatedBytes(id), lastSeen.getOrDefault(id, 0L)));
        bytes += seen.get(id);
        lastSeen.remove(id);
      }
    }
    for (long last : lastSeen.values()) {
      ofEnded += last;
    }
    lastSeen = seen;
    return bytes + ofEnded - recording.ownAllocatedBytes();
  }
}
