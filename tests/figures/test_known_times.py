"""Programs that measure their own times. benchmarks/times.py has the figures."""

import pytest

from tests.figures.conftest import printed
from tests.support import wrench
from tests.support.known_times import CASES, FIGURES, by_name, litter_share, record_cases

BLIND_SPOTS = {"copy": ("copy", "wall"), "collect": ("collect", "wall"), "crowd": ("grind", "cpu")}


@pytest.fixture(scope="module", params=["adaptive", "sample"])
def run(request):
    return record_cases([case for case in CASES if case != "crowd"], 700, "--mode", request.param)


def unattributed_share(run):
    rows = {row["method"]: row["self_cpu_ns"] or 0 for row in run.rows()}
    return rows.get("[unattributed]", 0) / sum(rows.values())


def test_brief_methods_share_the_time_and_their_loop_has_next_to_none(run):
    cpu = {name: row["self_cpu_ns"] or 0 for name, row in by_name(run, "short").items()}
    whole = cpu["heavy"] + cpu["light"] + cpu["brief"]
    assert cpu["heavy"] / whole == pytest.approx(0.75, abs=0.2)
    assert cpu["brief"] / whole < 0.15


@pytest.mark.parametrize(("case", "method", "clock"), [f for f in FIGURES if f[0] != "crowd"])
def test_a_method_has_the_time_that_it_took(run, case, method, clock):
    row = by_name(run, case)[method]
    assert row[f"self_{clock}_ns"] == pytest.approx(printed(run)[f"{case}-{clock}"], rel=0.4)


@pytest.mark.parametrize("mode", ["adaptive", "sample"])
def test_a_method_has_its_time_among_a_crowd(mode):
    # A thread is sampled only when it has a core, so each needs dozens of turns.
    run = record_cases(["crowd"], 2000, "--mode", mode)
    for clock in ("wall", "cpu"):
        found = by_name(run, "crowd")["grind"][f"self_{clock}_ns"]
        assert found == pytest.approx(printed(run)[f"crowd-{clock}"], rel=0.3)
    assert unattributed_share(run) < 0.1


def test_a_call_on_a_saturated_machine_lasts_from_its_entry_to_its_exit():
    calls = record_cases(["crowd"], 300).rows("calls", match="grind")
    assert calls
    for call in calls:
        assert call["wall_ns"] == pytest.approx(call["exit_ns"] - call["entry_ns"], rel=0.01)


def test_a_wait_for_a_socket_is_not_cpu_time(run):
    rows = by_name(run, "socket")
    assert rows["read"]["self_cpu_ns"] < rows["work"]["self_cpu_ns"] / 2


def test_one_busy_thread_among_two_hundred_has_its_own_name(run):
    assert list(run.row("methods", ".toil(")["threads"]) == ["member-137"]


def test_a_caller_beyond_the_stack_depth_keeps_its_total(run):
    descend = by_name(run, "deep")["descend"]
    assert descend["wall_ns"] == pytest.approx(printed(run)["deep-wall"], rel=0.25)
    deepest = max(len(row["stack"]) for row in run.rows("sites", match="bottom"))
    assert 500 < deepest <= 512 + 1


def test_little_is_unattributed(run):
    assert unattributed_share(run) < 0.1


def test_short_lived_threads_have_their_share_of_allocation():
    assert litter_share() == pytest.approx(0.5, abs=0.15)


def test_the_fallback_names_its_blind_spots_and_blames_no_bystander():
    run = record_cases(BLIND_SPOTS, 500, "--mode", "sample", "--sampler", "jfr")
    for case, (method, clock) in BLIND_SPOTS.items():
        times = {name: row[f"self_{clock}_ns"] or 0 for name, row in by_name(run, case).items()}
        fair = times.get(method, 0) + times.get("[unattributed]", 0)
        assert fair > 0.7 * printed(run)[f"{case}-{clock}"], case
    crowd = by_name(run, "crowd")
    assert max(crowd, key=lambda name: crowd[name]["self_wall_ns"]) in ("grind", "[unattributed]")
    report = wrench("report", run.path, "--limit", "0").stdout
    assert "blind spots are intrinsics" in " ".join(report.split())
