package league;

final class Player {
  private final String name;
  private final String results;

  Player(String name, String results) {
    this.name = name;
    this.results = results;
  }

  String name() {
    return name;
  }

  int points() {
    return Results.parsePoints(results);
  }
}
