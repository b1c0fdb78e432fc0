"""Profiles that earlier agents wrote stay readable. Never record one of these again; add another.

version-N.wrench is Till.java in the default mode, and version-1-sampled.wrench in `mode: sample`.
version-1-locks.wrench is examples/findings/deadlock/Wrong.java under `locks: trace`. The others
are tests/released/program/Depot.java; see test_released_profiles.py. The host's name and paths
are replaced.
"""

from pathlib import Path

import pytest

from instrumenter import load
from tests.released.surface import cli, stored, views


def named(rows):
    return {row["method"]: row for row in rows}


@pytest.fixture(scope="module", params=["version-1", "version-2"])
def profile(request):
    return load(stored(request.param))


def test_counts_are_the_programs(profile):
    methods = named(profile.rows())
    assert methods["till.Till.price(long)"]["threads"] == {"main": 9_000_000, "clerk": 1_000_000}
    assert methods["till.Till.refuse()"]["thrown"] == 1
    assert methods["till.Till.main(java.lang.String[])"]["wall_ns"] >= 50_000_000
    (made,) = profile.rows("allocations")
    assert (made["class"], made["count"]) == ("till.Till$Receipt", 10_000_000)
    assert profile.warnings == []


def test_sites_add_up_to_the_counts(profile):
    assert sum(row["calls"] for row in profile.rows("sites", match="price")) == 10_000_000
    assert sum(row["count"] for row in profile.rows("allocation-sites")) == 10_000_000


@pytest.mark.parametrize(
    ("metric", "field"), [("cpu", "self_cpu_ns"), ("wall", "self_wall_ns"), ("calls", "calls")]
)
def test_exports_and_the_tree_agree_with_the_methods(profile, metric, field):
    lines = cli("report", profile.path, "-f", "collapsed", "--metric", metric).text
    totals = [sum(row[field] or 0 for row in profile.rows(view)) for view in ("methods", "tree")]
    assert totals == [sum(int(line.split()[-1]) for line in lines.splitlines())] * 2


@pytest.mark.parametrize("view", views())
def test_every_view_has_rows_or_a_reason(profile, view):
    rows = profile.rows(view)
    assert rows or rows.why_empty
    assert "till.Till" in cli("report", profile.path, "-v", view).text


def test_intervals_open_whole():
    profile = load(stored("version-2"))
    middle = profile.data.intervals[1].start_ns
    halves = profile.between(None, middle - 1), profile.between(middle)
    calls = [half.rows(match="price")[0]["calls"] for half in halves]
    assert min(calls) > 0
    assert sum(calls) == 10_000_000


def test_threads_locks_and_collectors_open_whole():
    locks = load(Path(__file__).with_name("version-1-locks.wrench"))
    (finding,) = locks.rows("findings", match="deadlock")
    assert (finding["kind"], sorted(finding["threads"])) == ("deadlock", ["teller-1", "teller-2"])
    assert {"teller-1", "teller-2"} <= {row["thread"] for row in locks.rows("blocks")}
    assert [row["acquired"] for row in locks.rows("locks", match="Account")] == [2]
    assert {"main", "teller-1", "teller-2"} <= {row["name"] for row in locks.rows("threads")}
    assert "G1 Young Generation" in [row["collector"] for row in locks.rows("gc")]


def test_samples_open_whole():
    sampled = load(Path(__file__).with_name("version-1-sampled.wrench"))
    price = named(sampled.rows())["till.Till.price(long)"]
    assert (price["calls"], price["estimated"]) == (None, True)
    assert price["cpu_ns"] > 0
    assert "byte[]" in [row["class"] for row in sampled.rows("allocations")]
