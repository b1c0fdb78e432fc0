package wrench.agent.output;

/** Something that adds tables to a profile. */
public interface TableSource {
  /** Called for each snapshot and for the final profile, under the recording's lock. */
  default void write(Tables tables) {}
}
