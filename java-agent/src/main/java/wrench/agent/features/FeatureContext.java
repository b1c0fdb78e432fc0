package wrench.agent.features;

import java.lang.instrument.Instrumentation;
import wrench.agent.config.Options;
import wrench.agent.core.Recording;
import wrench.agent.hotspot.ThreadMeters;
import wrench.agent.jfr.JfrFeed;
import wrench.agent.routes.RouteBook;

/** What a feature has to work with in one recording. */
public final class FeatureContext {
  public final Options options;
  public final Instrumentation instrumentation;
  public final Recording recording;
  public final RouteBook routes;

  /** Null on a runtime without the flight recorder. */
  public final JfrFeed jfr;

  public final SampledObjects sampledObjects = new SampledObjects();

  /** Has the profile refreshed now rather than at its next interval. It does not wait for that. */
  public final Runnable refreshProfile;

  public FeatureContext(
      Options options,
      Instrumentation instrumentation,
      Recording recording,
      JfrFeed jfr,
      Runnable refreshProfile) {
    this.options = options;
    this.instrumentation = instrumentation;
    this.recording = recording;
    routes = new RouteBook(recording, options.budgetPercent / 100 / 2);
    this.jfr = jfr;
    this.refreshProfile = refreshProfile;
  }

  /** For a feature that needs {@code java.management}. If that is missing, the profile says so. */
  public boolean hasManagement() {
    if (!ThreadMeters.HAS_MANAGEMENT) {
      recording.notes.note(
          "no-management",
          "This runtime has no module java.management, so threads have states but no meters, and"
              + " blocks, deadlocks and garbage collection are not watched.");
    }
    return ThreadMeters.HAS_MANAGEMENT;
  }
}
