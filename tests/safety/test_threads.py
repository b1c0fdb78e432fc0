"""Threads that are hard to tell apart, that never end, or that come by the million."""

import pytest

from tests.safety.agent import counts, facts, hazard, instances, notes, table, under_agent
from tests.support import THOROUGH, all_jdks

SMALL_HEAP = "-Xmx96m"


@pytest.fixture(scope="module")
def run(jdk):
    return under_agent(hazard("Threads"), jdk=jdk, interval=5)


def test_no_probe_asks_a_thread_for_its_id_or_hash(run):
    assert run.stderr == ""
    assert run.row("methods", "Threads.shared")["threads"] == {
        "disguised": 400_000,
        "main": 200_000,
    }
    assert "Threads$Disguised.hashCode()" not in counts(run)


def test_a_worker_of_the_common_pool_is_one_thread(run):
    workers = [thread for thread in table(run, "threads") if "commonPool" in thread["name"]]
    assert len(workers) == 1
    assert run.row("methods", "Threads.task")["threads"] == {workers[0]["name"]: 50}


def test_a_running_constructor_is_not_taken_for_one_that_threw(run):
    assert counts(run)["Threads$Slow.<init>()"] == (1500, 0)


@pytest.mark.parametrize("method", ["serve", "leave", "main"])
def test_a_call_that_never_returns_has_its_time_so_far(run, method):
    row = run.row("methods", f"Threads.{method}(")
    assert (row["calls"], row["thrown"]) == (1, 0)
    assert 90e6 < row["wall_ns"] <= run.recording["duration_ns"]


def test_work_in_a_shutdown_hook_is_counted(run):
    assert counts(run)["Threads.inHook()"] == (1, 0)
    assert run.recording["state"] == "final"


def test_no_probe_swallows_the_stopping_of_a_thread(jdk):
    if jdk.major >= 20:
        pytest.skip("this JDK cannot stop a thread")
    assert facts(under_agent(hazard("Stopped"), jdk=jdk, mode="exact")) == {"survivors": 0}


def assert_exact_and_folded(run, threads, pattern):
    assert counts(run)["Churn$Job.work()"] == (2 * threads, 0)
    assert instances(run)["Churn$Job"] == threads
    assert pattern in run.row("methods", "Job.work")["threads"]
    assert len(table(run, "threads")) < 6000
    assert notes(run, "threads-folded")
    assert run.recording["memory"]["used_bytes"] <= run.recording["memory"]["budget_bytes"]


def test_more_virtual_threads_than_the_budget_holds(jdk):
    if jdk.major < 21:
        pytest.skip("no virtual threads")
    threads = 1_000_000 if THOROUGH and jdk == all_jdks()[-1] else 100_000
    run = under_agent(hazard("Churn"), "virtual", threads, jdk=jdk, jvm=[SMALL_HEAP])
    assert_exact_and_folded(run, threads, "virtual-#")
    work = run.row("methods", "Job.work")  # no clock can tell its CPU time, but samples may
    assert work["cpu_ns"] is None or "cpu_ns" in work["estimated_fields"]


def test_virtual_threads_with_probes_in_their_scheduler(jdk):
    if jdk.major < 21:
        pytest.skip("no virtual threads")
    include = [
        r"hazards\..*",
        r"java\.util\.concurrent\..*",
        r"java\.lang\..*",
        r"jdk\.internal\..*",
    ]
    run = under_agent(hazard("Churn"), "virtual", 2000, jdk=jdk, include=include)
    assert counts(run)["Churn$Job.work()"] == (4000, 0)


def test_more_platform_threads_than_the_budget_holds():
    threads = 40_000 if THOROUGH else 12_000
    run = under_agent(hazard("Churn"), "platform", threads, jvm=[SMALL_HEAP])
    assert_exact_and_folded(run, threads, "worker-#")
