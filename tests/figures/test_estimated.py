"""Methods too hot to time: their counts are exact, and their times and sites marked and fair."""

import pytest

from tests.figures.conftest import MS, printed, self_total


@pytest.fixture(scope="module")
def run(record, jdk):
    return record("Hot", jdk=jdk)


def test_four_threads_in_one_method_are_counted_exactly(run):
    row = run.row("methods", ".shared(")
    assert row["threads"] == {f"worker-{number}": 3_000_000 for number in range(4)}
    assert (row["calls"], row["thrown"]) == (12_000_000, 12_000)
    assert {"wall_ns", "self_cpu_ns", "max_ns"} <= set(row["estimated_fields"])
    assert "calls" not in row["estimated_fields"]


@pytest.fixture(scope="module")
def points(record):
    return record("Hot", "--include", ".*Point")


@pytest.mark.parametrize(("view", "field"), [("sites", "calls"), ("allocation-sites", "count")])
def test_sites_share_out_the_exact_count_fairly(points, view, field):
    run = points
    rows = run.rows(view, match=r"Hot\$Point")
    counts = {row["stack"][1].partition("(")[0]: row[field] for row in rows if row[field]}
    assert sum(counts.values()) == 4_000_000
    assert counts["com.example.Hot.late"] == pytest.approx(1_000_000, rel=0.4)
    assert all(row["estimated"] for row in rows)
    assert run.row("allocations", "Hot$Point")["count"] == 4_000_000


def test_one_slow_call_among_ten_million_shows(run):
    sleeps, spins = run.row("methods", ".onceSleeps("), run.row("methods", ".onceSpins(")
    assert sleeps["calls"] == spins["calls"] == 10_000_000
    assert sleeps["wall_ns"] > 100 * MS
    assert sleeps["wall_ns"] - sleeps["cpu_ns"] > 100 * MS
    assert spins["cpu_ns"] > 80 * MS


def test_timing_is_renewed_after_the_hot_part(run):
    assert run.row("methods", ".turnsSlow(")["max_ns"] > 59 * MS
    later = run.row("methods", ".afterwards(")
    assert (later["calls"], "wall_ns" in later["estimated_fields"]) == (10, False)


def test_self_times_add_up_to_the_measured_total(run):
    rows = run.rows(thread="^main$")
    assert self_total(rows) == run.row("methods", ".main(")["wall_ns"]
    assert all(0 <= (row["self_cpu_ns"] or 0) <= (row["self_wall_ns"] or 0) for row in rows)


def test_count_mode_is_exact_under_contention(record):
    counted = record("Hot", "--mode", "count")
    row = counted.row("methods", ".shared(")
    assert (row["calls"], row["thrown"], len(row["threads"])) == (12_000_000, 12_000, 4)
    assert counted.row("allocations", "Hot$Point")["count"] == 4_000_000


def test_time_in_arraycopy_is_not_blamed_on_a_bystander(record, jdk):
    run = record("Copies", jdk=jdk)
    cpu = {row["method"]: row["self_cpu_ns"] or 0 for row in run.rows()}
    whole = sum(cpu.values())
    assert whole == sum(run.row("methods", name)["cpu_ns"] for name in (".main(", ".<clinit>("))
    assert whole == pytest.approx(printed(run)["all"], rel=0.4)
    assert cpu["com.example.Copies.copy()"] + cpu.get("[unattributed]", 0) > 0.55 * whole


def test_a_spin_on_the_clock_shows_in_its_hot_method(record):
    assert record("Spins").row("methods", ".step(")["wall_ns"] > 1300 * MS
