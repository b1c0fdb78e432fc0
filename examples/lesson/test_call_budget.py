from pathlib import Path

import instrumenter

CLASSES = Path(__file__).parent / "target"


def test_results_are_parsed_once_for_each_player():
    profile = instrumenter.run("league.League", classpath=CLASSES, mode="count")
    [parse] = profile.rows("methods", match="Results.parsePoints")
    assert parse["calls"] <= 2_000
