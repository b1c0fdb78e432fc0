package wrench.agent.output;

/** Something that adds tables to a profile. */
public interface TableSource {
  /** Called for each snapshot and for the final profile, under the recording's lock. */
  default void write(Tables tables) {}

  /**
   * Writes the tables that a reader can ask about by window, each begun with {@link Tables#totals}.
   * It is called after {@link #write}, and at the end of each interval.
   */
  default void writeTotals(Tables tables) {}
}
