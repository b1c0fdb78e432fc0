"""A program whose every call is measured. Wall times have lower bounds only: machines stall."""

import pytest

from tests.figures.conftest import MS, printed, self_total


@pytest.fixture(scope="module", params=["adaptive", "exact"])
def run(request, record):
    return record("Known", "--mode", request.param)


def test_nothing_is_estimated(run):
    for view in ("methods", "sites", "tree", "allocations", "allocation-sites"):
        rows = run.rows(view)
        assert rows
        assert [row for row in rows if row["estimated"]] == []


def test_sleeping_takes_wall_time_and_spinning_takes_cpu(run):
    sleeps, spins = run.row("methods", ".sleeps("), run.row("methods", ".spins(")
    assert sleeps["wall_ns"] >= 99 * MS
    assert sleeps["cpu_ns"] < 30 * MS
    assert 99 * MS <= spins["cpu_ns"] <= min(spins["wall_ns"], 150 * MS)


def test_self_time_leaves_out_instrumented_callees_only(run):
    both, sleeps, spins = (run.row("methods", f".{name}(") for name in ("both", "sleeps", "spins"))
    callees = sum(row["wall_ns"] - row["probe_ns"] for row in (sleeps, spins))
    assert both["wall_ns"] == both["self_wall_ns"] + callees + both["probe_ns"]
    assert 49 * MS <= both["self_cpu_ns"] < 95 * MS


def test_self_times_add_up_to_main(run):
    main = run.row("methods", ".main(")
    assert self_total(run.rows()) == main["wall_ns"]
    assert self_total(run.rows(), "self_cpu_ns") == main["cpu_ns"]


def test_recursion_counts_every_call_and_its_time_once(run):
    row = run.row("methods", ".recurse(")
    assert row["calls"] == 10
    assert 99 * MS <= row["wall_ns"] <= printed(run)["recurse"]
    assert row["wall_ns"] == row["self_wall_ns"] + row["probe_ns"]
    assert run.row("methods", ".fib(")["calls"] == 67


def test_two_calls_on_one_line_are_one_site(run):
    assert len(run.rows("sites", match=r"\.fib\(")) == 8


def test_an_exception_counts_for_each_method_that_it_leaves(run):
    rows = [run.row("methods", f".{name}(") for name in ("throwsOdd", "passesOn", "catches")]
    assert [(row["calls"], row["thrown"]) for row in rows] == [(100, 50), (100, 50), (100, 0)]


def test_chained_constructors_make_one_instance(run):
    assert run.row("methods", "Base.<init>")["calls"] == 100
    assert run.row("methods", "Derived.<init>()")["calls"] == 50
    for name in ("Base", "Derived"):
        row = run.row("allocations", f"com.example.Known${name}")
        assert (row["count"], row["bytes"], row["threads"]) == (50, 50 * 24, {"main": 50})


@pytest.mark.parametrize(("view", "field"), [("sites", "calls"), ("allocation-sites", "count")])
def test_uninstrumented_callers_are_told_apart(run, view, field):
    assert {row["stack"][1]: row[field] for row in run.rows(view, match=r"Known\$Item")} == {
        "com.example.Known$Callers.few(Known.java:73)": 30,
        "com.example.Known$Callers.many(Known.java:79)": 70,
    }


def test_the_slowest_call_is_kept_with_its_times(run):
    slowest = run.rows("calls", match=r"\.varies\(")[0]
    assert 399 * MS <= slowest["wall_ns"] <= slowest["exit_ns"] - slowest["entry_ns"]
    assert slowest["entry_ns"] > 300 * MS
    assert (slowest["thread"], len(slowest["stack"])) == ("main", 2)
    row = run.row("methods", ".varies(")
    assert 1.9 * MS <= row["p50_ns"] < row["p99_ns"] == row["max_ns"] == slowest["wall_ns"]


def test_count_mode_has_the_counts_and_no_times(record):
    counted = record("Known", "--mode", "count")
    row = counted.row("methods", ".passesOn(")
    assert (row["calls"], row["thrown"], row["wall_ns"], row["p50_ns"]) == (100, 50, None, None)
    assert counted.row("allocations", "Known$Item")["count"] == 100
    assert counted.rows("sites") == []


def test_the_shutdown_is_not_charged_to_the_caller_of_exit(record):
    exiting = record("Leaves")
    leave, tidy = exiting.row("methods", ".leave("), exiting.row("methods", ".tidy(")
    assert tidy["wall_ns"] >= 1499 * MS
    assert leave["wall_ns"] < tidy["wall_ns"] / 2


def test_a_constructor_whose_super_threw_is_not_charged_for_what_follows(record):
    row = record("Aborts", "--include", ".*Sized").row("methods", "Sized.<init>")
    assert (row["calls"], row["thrown"]) == (1, 1)
    assert row["wall_ns"] < 400 * MS
