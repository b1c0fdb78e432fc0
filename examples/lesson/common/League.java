package league;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** Prints the best players of a season. */
public final class League {
  private static final int PLAYERS = 2_000;

  private League() {}

  public static void main(String[] args) {
    Random chance = new Random(1);
    List<Player> players = new ArrayList<>();
    for (int number = 1; number <= PLAYERS; number++) {
      players.add(new Player("player-" + number, Results.ofSeason(chance)));
    }
    rank(players);
    for (Player player : players.subList(0, 3)) {
      System.out.println(player.name() + " " + player.points());
    }
  }

  private static void rank(List<Player> players) {
    players.sort(Comparator.comparingInt(Player::points).reversed());
  }
}
