package wrench.agent.features.sampling;

import java.util.HashMap;
import java.util.Map;
import wrench.agent.features.FeatureContext;
import wrench.agent.features.Monitor;
import wrench.agent.hotspot.JvmFlags;
import wrench.agent.output.Tables;

/** Runs the best source of samples that this JVM can take safely. */
final class Sampler implements Monitor {
  private final FeatureContext context;
  private final SampleLog log;
  private final ParkedVirtualThreads parked;
  private volatile SampleSource source;

  Sampler(FeatureContext context) {
    this.context = context;
    log = new SampleLog(context.recording);
    parked = new ParkedVirtualThreads(context.recording, log);
  }

  @Override
  public void start() {
    String wanted = context.options.sampler;
    if (!wanted.equals("jfr")) {
      try {
        source = AsyncProfilerSource.started(context, log);
        return;
      } catch (Unavailable why) {
        String message = "async-profiler was not used, because " + why.getMessage();
        if (wanted.equals("auto")) {
          context.recording.notes.note("sampler", message);
        } else {
          context.recording.notes.warn("sampler", message);
        }
      }
    }
    source = new JfrSource(context, log);
    source.start();
  }

  @Override
  public long poll(long now) {
    return Math.min(source.poll(now), parked.poll(now));
  }

  @Override
  public void collect() {
    source.collect();
    log.flush();
  }

  @Override
  public void stop() {
    if (source != null) {
      source.stop();
    }
    log.flush();
  }

  @Override
  public void write(Tables tables) {
    log.write(tables);
    Map<String, Object> sampling = new HashMap<>();
    sampling.put("source", source.name());
    sampling.put("period_ns", Math.max(log.meanPeriodNanos(), Periods.SHORTEST_NANOS));
    sampling.put("exact_frames", source.isUnbiased() && JvmFlags.has("-XX:+DebugNonSafepoints"));
    tables.describe("sampling", sampling);
  }
}
