package wrench.agent.features.sampling;

import java.util.HashMap;
import java.util.Map;
import wrench.agent.core.AgentThread;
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
  private boolean stopped;

  Sampler(FeatureContext context) {
    this.context = context;
    log = new SampleLog(context.recording, context.routes);
    parked = new ParkedVirtualThreads(context.recording, log);
  }

  /** A sampler's threads join the group of the thread that starts it. */
  @Override
  public void start() {
    AgentThread starter =
        new AgentThread("sampler-start") {
          @Override
          protected void work() {
            choose();
          }

          @Override
          protected void failed(Throwable fault) {
            context.recording.notes.error("starting the sampler", fault);
          }
        };
    starter.launch();
    starter.awaitEnd();
  }

  private void choose() {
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
    fallBack();
  }

  private void fallBack() {
    SampleSource fallback = new JfrSource(context, log);
    source = fallback;
    fallback.start();
  }

  @Override
  public long poll(long now) {
    return Math.min(source.poll(now), parked.poll(now));
  }

  @Override
  public synchronized void collect() {
    // Each start of a batch would take the signals back from a copy that the user has since loaded.
    if (!stopped
        && source instanceof AsyncProfilerSource
        && AsyncProfilerLibrary.anotherCopyIsLoaded()) {
      source.stop();
      context.recording.notes.note(
          "sampler",
          "async-profiler was stopped, because this JVM has since loaded another copy of it.");
      fallBack();
    }
    source.collect();
    log.flush();
  }

  @Override
  public synchronized void stop() {
    stopped = true;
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
