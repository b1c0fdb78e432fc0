"""Under a wide filter the hottest methods have bare counters, which stay exact."""

from collections import Counter

import pytest

from tests.figures.conftest import printed, self_total

COPIES = 60


@pytest.fixture(scope="module")
def run(record, jdk):
    return record("Wide", jdk=jdk)


def test_each_threads_calls_and_throws_are_exact(run):
    steps = run.rows(match="applyAsInt")
    threads = sum((Counter(row["threads"]) for row in steps), Counter())
    rounds = {"main": 1_000_000, "brief-0": 1, "brief-1": 1}
    rounds |= {f"worker-{number}": 100_000 for number in range(3)}
    assert threads == {name: COPIES * count for name, count in rounds.items()}
    assert sum(row["thrown"] for row in steps) == COPIES * 1302


def test_calls_that_wrench_causes_are_not_counted(run):
    assert run.row("methods", ".isOwn(")["calls"] == printed(run)["asked"]
    assert ["[unsampled]"] in [row["stack"] for row in run.rows("sites", match="isOwn")]


def test_sites_say_which_calls_were_never_walked(run):
    sites = run.rows("sites", match="applyAsInt")
    assert sum(row["calls"] or 0 for row in sites) == COPIES * 1_300_002
    assert ["[unsampled]"] in [row["stack"] for row in sites]


def test_self_times_still_add_up(run):
    whole = sum(run.row("methods", name)["wall_ns"] for name in (".main(", ".<clinit>("))
    assert self_total(run.rows(thread="^main$")) == whole
