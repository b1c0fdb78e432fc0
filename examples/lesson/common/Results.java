package league;

import java.util.Random;
import java.util.StringJoiner;

/** A season's scores as text, such as "3:1 0:0 2:4". */
final class Results {
  private static final int GAMES = 120;

  private Results() {}

  static String ofSeason(Random chance) {
    StringJoiner scores = new StringJoiner(" ");
    for (int game = 0; game < GAMES; game++) {
      scores.add(chance.nextInt(5) + ":" + chance.nextInt(5));
    }
    return scores.toString();
  }

  /** Three points for a win and one for a draw. */
  static int parsePoints(String results) {
    int points = 0;
    for (String score : results.split(" ")) {
      String[] goals = score.split(":");
      int lead = Integer.parseInt(goals[0]) - Integer.parseInt(goals[1]);
      points += lead > 0 ? 3 : lead == 0 ? 1 : 0;
    }
    return points;
  }
}
