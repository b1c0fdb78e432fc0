package league;

final class Player {
  private final String name;
  private final int points;

  Player(String name, String results) {
    this.name = name;
    this.points = Results.parsePoints(results);
  }

  String name() {
    return name;
  }

  int points() {
    return points;
  }
}
