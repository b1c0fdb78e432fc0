package wrench.agent.monitors;

import java.lang.instrument.Instrumentation;
import wrench.agent.options.Options;
import wrench.agent.runtime.Recording;

/** What a monitor has to work with. */
public final class Surroundings {
  public final Options options;
  public final Instrumentation instrumentation;
  public final Recording recording;

  /** Null on a runtime without the flight recorder. */
  public final FlightFeed flight;

  /** Has the profile refreshed now rather than at its next interval. It does not wait for that. */
  public final Runnable refreshProfile;

  public Surroundings(
      Options options,
      Instrumentation instrumentation,
      Recording recording,
      FlightFeed flight,
      Runnable refreshProfile) {
    this.options = options;
    this.instrumentation = instrumentation;
    this.recording = recording;
    this.flight = flight;
    this.refreshProfile = refreshProfile;
  }
}
