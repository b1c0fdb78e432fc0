"""One budget for all timed calls, and the account of what wrench cost."""

import pytest

from tests.figures.conftest import MS
from tests.support import profile, wrench
from tests.support.wide import CALLS, METHODS_OF_A_CLASS, wide_program

CLASSES = 25
ALLOWANCE = 150 * MS
GETTERS = CLASSES * METHODS_OF_A_CLASS


@pytest.mark.parametrize(("budget", "share"), [("2%", 0.02), ("0%", 0)])
def test_thousands_of_getters_share_one_allowance_and_stay_exact(budget, share):
    run = profile(wide_program(CLASSES), "--budget", budget)
    assert [row["calls"] for row in run.rows(match=r"\.get")] == [CALLS] * GETTERS
    cost = run.recording["cost"]
    # A call is paid for once it has been timed, so the last may overdraw.
    assert cost["timing_ns"] < 1.2 * ALLOWANCE + share * cost["application_ns"]
    assert sum(tally.measured for tally in run.profile.data.tallies) < CALLS * GETTERS / 2
    assert run.recording["config"]["budget"] == budget


def test_a_narrow_filter_has_exact_times_and_sites():
    run = profile(
        wide_program(CLASSES),
        "--include",
        r".*\$Entity0\.(read|get\d)",
        "--mode",
        "adaptive",
        config={"match": "method", "stack_depth": 8},
    )
    row = run.row("methods", ".read(")
    assert (row["calls"], "wall_ns" in row["estimated_fields"]) == (CALLS, False)
    (site,) = run.rows("sites", match=r"\.read\(")
    assert (site["calls"], site["estimated"]) == (CALLS, False)


def test_the_summary_says_what_wrench_cost_and_how_to_lower_it():
    program = wide_program(CLASSES)
    said = wrench("run", *program.wrench_arguments, "--mode", "exact").stderr
    said = " ".join(said.split())
    assert "wrench cost ~" in said
    assert "timed calls" in said
    assert "To lower that: `mode: adaptive`" in said


@pytest.mark.parametrize("budget", ["2", "-1%", "101%", "much"])
def test_a_budget_is_a_percentage(budget):
    result = wrench(
        "run", *wide_program(CLASSES).wrench_arguments, f"--budget={budget}", exit_code=2
    )
    assert "2%" in result.stderr
